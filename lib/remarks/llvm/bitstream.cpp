#include "remarks/llvm/bitstream.h"

#include <llvm/Remarks/Remark.h>
#include <llvm/Remarks/RemarkParser.h>

#include "support/llvm/guard.h"

namespace profpipe::remarks {
namespace {

namespace llvm_remarks = llvm::remarks;

std::optional<SourceLocation> convert(const std::optional<llvm_remarks::RemarkLocation>& location) {
  if (!location) return std::nullopt;
  return SourceLocation{location->SourceFilePath, location->SourceLine, location->SourceColumn};
}

void convert(const llvm_remarks::Remark& source, Remark& remark) {
  remark.clear();
  // LLVM's enumeration starts with Unknown and then has the same order as ours.
  remark.type = static_cast<Type>(static_cast<int>(source.RemarkType) - 1);
  remark.pass = source.PassName;
  remark.name = source.RemarkName;
  remark.function = source.FunctionName;
  remark.location = convert(source.Loc);
  remark.hotness = source.Hotness;
  for (const llvm_remarks::Argument& argument : source.Args)
    remark.arguments.push_back({argument.Key, argument.Val, convert(argument.Loc)});
}

}  // namespace

void read_remark_bitstream(io::Input& input, const std::function<void(Remark&)>& visit,
                           const Warn& skip) {
  const std::string location =
      input.name() + ": bitstream remarks are damaged, cut short or not LLVM 22's";
  const std::string_view bytes = input.read_all();
  const auto give_up = [&](const std::string& cause) {
    const std::string message = concat(location, ": ", printable(cause));
    if (!skip) throw Error(message);
    skip(message);
  };
  guarded(input.name(), [&] {
    auto parser = llvm_remarks::createRemarkParser(llvm_remarks::Format::Bitstream, bytes);
    if (!parser) return give_up(llvm::toString(parser.takeError()));
    Remark remark;
    for (;;) {
      llvm::Expected<std::unique_ptr<llvm_remarks::Remark>> next = (*parser)->next();
      if (next.errorIsA<llvm_remarks::EndOfFileError>())
        return llvm::consumeError(next.takeError());
      if (!next) return give_up(llvm::toString(next.takeError()));
      if ((*next)->RemarkType == llvm_remarks::Type::Unknown)
        return give_up("a remark has no type");
      convert(**next, remark);
      visit(remark);
    }
  });
}

}  // namespace profpipe::remarks
