#include "symbols/llvm/dwarf_source.h"

#include <llvm/DebugInfo/DWARF/DWARFFormValue.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <optional>

namespace profpipe::symbols {
namespace {

namespace dwarf = llvm::dwarf;
namespace path = llvm::sys::path;

/// Clang removes a leading "./" from the unit's name, but not from the file of its functions.
std::optional<std::string> dotted_spelling(llvm::StringRef name, const LineTable& table) {
  // Files are numbered from 0 in DWARF 5, and from 1 before it.
  for (uint64_t index = 0; index <= table.Prologue.FileNames.size(); ++index) {
    std::string file;
    if (table.getFileNameByIndex(
            index, "", llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, file) &&
        file != name && path::remove_leading_dotslash(file) == name)
      return file;
  }
  return std::nullopt;
}

/// Looks for a relative path in the directories that contain `start`, from the innermost out.
std::optional<std::string> find_above(llvm::StringRef start, llvm::StringRef relative) {
  llvm::SmallString<128> absolute = start;
  if (llvm::sys::fs::make_absolute(absolute)) return std::nullopt;
  path::remove_dots(absolute, /*remove_dot_dot=*/true);
  for (llvm::StringRef root = absolute; !root.empty(); root = path::parent_path(root)) {
    llvm::SmallString<128> candidate = root;
    path::append(candidate, relative);
    if (llvm::sys::fs::is_regular_file(candidate)) return std::string(candidate);
  }
  return std::nullopt;
}

}  // namespace

std::string source_filename(llvm::DWARFDie unit, const LineTable& table, std::string_view binary) {
  const llvm::StringRef name = dwarf::toStringRef(unit.find(dwarf::DW_AT_name));
  if (!dwarf::toStringRef(unit.find(dwarf::DW_AT_producer)).contains("clang")) return name.str();
  if (!name.starts_with("./")) return dotted_spelling(name, table).value_or(name.str());

  // A name that still starts with "./" was an absolute path before -ffile-prefix-map=ROOT=. changed
  // it. The binary does not say what ROOT was, so the source is searched for, as a debugger would.
  const llvm::StringRef relative = path::remove_leading_dotslash(name);
  if (std::optional<std::string> found = find_above(binary, relative)) return *found;
  return find_above(".", relative).value_or(name.str());
}

}  // namespace profpipe::symbols
