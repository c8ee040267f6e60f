#include "sample/perf/attribution/matching.h"

namespace profpipe::sample::perf {
namespace {

/// perf keeps 20 bytes of a build id, and older versions pad a shorter one with zeros.
std::string as_perf_stores(std::string build_id) {
  constexpr size_t kDigits = 40;
  build_id.resize(kDigits, '0');
  return build_id;
}

bool has_name_of(const MappedFile& file, const Binary::Identity& binary) {
  constexpr std::string_view kDeleted = " (deleted)";
  std::string_view name = file.path;
  name.remove_prefix(name.rfind('/') + 1);
  if (name.ends_with(kDeleted)) name.remove_suffix(kDeleted.size());
  return std::ranges::any_of(binary.file_names, [&](std::string_view own) {
    return name == kKernelName ? own.starts_with("vmlinux") : own == name;
  });
}

}  // namespace

Match match(const MappedFile& file, const Binary::Identity& binary) {
  if (file.base == MappedFile::Base::kNone) {
    if (!binary.has_fixed_address) return Match::kNone;
    if (file.path.empty()) return Match::kByName;
  }
  if (file.build_id.empty() || binary.build_id.empty())
    return has_name_of(file, binary) ? Match::kByName : Match::kNone;
  if (as_perf_stores(file.build_id) == as_perf_stores(binary.build_id)) return Match::kByBuildId;
  return has_name_of(file, binary) ? Match::kOtherBuild : Match::kNone;
}

}  // namespace profpipe::sample::perf
