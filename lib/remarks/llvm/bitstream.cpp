#include "remarks/llvm/bitstream.h"

#include <llvm/Remarks/Remark.h>
#include <llvm/Remarks/RemarkParser.h>

#include "support/llvm/guard.h"

namespace profpipe::remarks {
namespace {

namespace theirs = llvm::remarks;

std::optional<SourceLocation> convert(const std::optional<theirs::RemarkLocation>& location) {
  if (!location) return std::nullopt;
  return SourceLocation{location->SourceFilePath, location->SourceLine, location->SourceColumn};
}

void convert(const theirs::Remark& source, Remark& remark) {
  remark.clear();
  remark.type =
      static_cast<Type>(static_cast<int>(source.RemarkType) - 1);  // After Unknown, the same order.
  remark.pass = source.PassName;
  remark.name = source.RemarkName;
  remark.function = source.FunctionName;
  remark.location = convert(source.Loc);
  remark.hotness = source.Hotness;
  for (const theirs::Argument& argument : source.Args)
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
    auto parser = theirs::createRemarkParser(theirs::Format::Bitstream, bytes);
    if (!parser) return give_up(llvm::toString(parser.takeError()));
    Remark remark;
    for (;;) {
      llvm::Expected<std::unique_ptr<theirs::Remark>> next = (*parser)->next();
      if (next.errorIsA<theirs::EndOfFileError>()) return llvm::consumeError(next.takeError());
      if (!next) return give_up(llvm::toString(next.takeError()));
      if ((*next)->RemarkType == theirs::Type::Unknown) return give_up("a remark has no type");
      convert(**next, remark);
      visit(remark);
    }
  });
}

}  // namespace profpipe::remarks
