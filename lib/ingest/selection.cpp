#include "ingest/selection.h"

#include <algorithm>
#include <array>

#include "io/files.h"
#include "kinds/formats.h"
#include "remarks/remark.h"
#include "sample/perf/reading/data_reader.h"
#include "support/text.h"

namespace profpipe::ingest {
namespace {

using io::Format;

constexpr std::string_view kGccMark = ".opt-record.json";

/// clang writes x.opt.yaml, rustc x.opt.opt.yaml, a link x-opt.ld.yaml.thin.1.yaml, and GCC
/// x.opt-record.json.gz.
bool has_remark_name(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  constexpr std::array<std::string_view, 5> kMarks = {".opt.yaml", ".opt.bitstream", "opt.ld.yaml",
                                                      "opt.ld.bitstream", kGccMark};
  return std::ranges::any_of(
      kMarks, [&](std::string_view mark) { return name.find(mark) != std::string_view::npos; });
}

enum class Content : uint8_t { kRemarks, kProfile, kOther };

/// A build directory holds all sorts of YAML, JSON and text, so this asks more of a file than
/// io::detect_format does, which may assume that the file is meant for us.
Content content_of(const std::string& path) {
  io::Input input(path);
  const Format format = io::detect_format(input);
  std::string_view line = io::first_significant_line(input);
  switch (format) {
    case Format::kRemarkGcc:
    case Format::kRemarkBitstream: return Content::kRemarks;
    case Format::kRemarkYaml:
      return consume(line, "--- !") && std::ranges::count(remarks::kYamlTags, line) > 0
                 ? Content::kRemarks
                 : Content::kOther;
    case Format::kStream:
      return line.find("\"kind\"") != std::string_view::npos ? Content::kProfile : Content::kOther;
    case Format::kSampleText:
      return std::ranges::count(line, ':') >= 2 ? Content::kProfile : Content::kOther;
    case Format::kContextualYaml: return line == "{}" ? Content::kOther : Content::kProfile;
    default:
      return kinds::importers_of(input, format).empty() ? Content::kOther : Content::kProfile;
  }
}

bool marks_a_build(const std::string& path) {
  return has_remark_name(path) || ((path.ends_with(".yaml") || path.ends_with(".bitstream")) &&
                                   content_of(path) == Content::kRemarks);
}

/// Adds the remark files of a build directory, and names the profiles that it leaves out.
void select_remarks(const io::Listing& build, std::vector<std::string>& selected,
                    const Warn& warn) {
  FewWarnings passed_over(warn);
  for (const std::string& path : build.files) {
    try {
      const Content content = has_remark_name(path) ? Content::kRemarks : content_of(path);
      if (content == Content::kRemarks) selected.push_back(path);
      // GCC's own counters have the magic of its sample profiles.
      if (content == Content::kProfile && !path.ends_with(".gcda")) {
        passed_over(concat("only the remarks of a build directory are read; name ", printable(path),
                           " to read it too"));
      }
    } catch (const Error& unreadable) {
      passed_over(concat(unreadable.what(), "; passed over"));
    }
  }
  passed_over.finish("files were passed over");
}

bool is_recording(const std::string& path) {
  try {
    io::Input input(path);
    const Format format = io::detect_format(input);
    return format == Format::kPerfData || format == Format::kPerfScript;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::vector<std::string> select_files(const std::vector<std::string>& paths, const Warn& warn) {
  std::vector<std::string> selected;
  for (const std::string& path : paths) {
    const io::Listing listing = io::list_files(path);
    if (listing.is_directory && std::ranges::any_of(listing.files, marks_a_build)) {
      select_remarks(listing, selected, warn);
    } else {
      listing.report(warn);
      selected.insert(selected.end(), listing.files.begin(), listing.files.end());
    }
  }
  sample::perf::take_parts_of_recordings(selected);
  return selected;
}

std::string list_recordings(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths)
    std::ranges::copy(io::list_files(path).files, std::back_inserter(files));
  const std::vector<std::string> parts = sample::perf::take_parts_of_recordings(files);
  std::string list;
  for (const std::string& file : files) {
    if (is_recording(file)) list += "recording " + file + "\n";
  }
  for (const std::string& part : parts) list += "part " + part + "\n";
  return list;
}

Format format_of(io::Input& input, const std::string& path) {
  const Format format = io::detect_format(input);
  if (format != Format::kUnknown || !has_remark_name(path)) return format;
  return path.find(kGccMark) != std::string::npos ? Format::kRemarkGcc : Format::kRemarkYaml;
}

}  // namespace profpipe::ingest
