#include "ingest/selection.h"

#include <algorithm>
#include <array>

#include "io/files.h"
#include "remarks/remark.h"
#include "support/text.h"

namespace profpipe::ingest {
namespace {

using io::Format;

/// clang writes x.opt.yaml, rustc x.opt.opt.yaml, and a link x-opt.ld.yaml.thin.1.yaml.
bool has_remark_name(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  constexpr std::array<std::string_view, 4> kMarks = {".opt.yaml", ".opt.bitstream", "opt.ld.yaml",
                                                      "opt.ld.bitstream"};
  return std::ranges::any_of(
      kMarks, [&](std::string_view mark) { return name.find(mark) != std::string_view::npos; });
}

bool has_profile_name(std::string_view path) {
  constexpr std::array<std::string_view, 5> kEndings = {".afdo", ".prof", ".memprofraw",
                                                        ".memprofdata", ".ctxprof"};
  return std::ranges::any_of(kEndings,
                             [&](std::string_view ending) { return path.ends_with(ending); });
}

bool is_remark_file(const std::string& path) {
  if (has_remark_name(path)) return true;
  if (!path.ends_with(".yaml") && !path.ends_with(".bitstream")) return false;
  io::Input input(path);
  if (io::detect_format(input) == Format::kRemarkBitstream) return true;
  std::string_view tag = input.peek(32).substr(0, 32);
  tag = tag.substr(0, tag.find_first_of("\r\n"));
  return consume(tag, "--- !") && std::ranges::count(remarks::kYamlTags, tag) > 0;
}

std::vector<std::string> inputs_at(const std::string& path, const Warn& warn) {
  std::vector<std::string> files;
  std::vector<std::string> remark_files;
  for (const io::FoundFile& file : io::find_files({path})) {
    files.push_back(file.path);
    if (file.is_from_directory && is_remark_file(file.path)) remark_files.push_back(file.path);
  }
  if (remark_files.empty()) return files;
  const auto profile = std::ranges::find_if(files, has_profile_name);
  if (profile != files.end())
    warn(concat(printable(path), " has remarks, so only those are read; name ", printable(*profile),
                " to read it too"));
  return remark_files;
}

}  // namespace

std::vector<std::string> select_files(const std::vector<std::string>& paths, const Warn& warn) {
  std::vector<std::string> files;
  for (const std::string& path : paths)
    std::ranges::move(inputs_at(path, warn), std::back_inserter(files));
  return files;
}

Format format_of(io::Input& input, const std::string& path) {
  const Format format = io::detect_format(input);
  return format == Format::kUnknown && has_remark_name(path) ? Format::kRemarkYaml : format;
}

}  // namespace profpipe::ingest
