#include "remarks/compare/file_map.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace profpipe::remarks {
namespace {

using Prefixes = std::pair<std::string_view, std::string_view>;

/// Visits the offsets at which the components of a path start. No real path has more than the
/// limit.
void for_each_start(std::string_view path, const std::function<void(size_t)>& visit) {
  constexpr size_t kMostComponents = 256;
  size_t start = 0;
  for (size_t count = 0; count < kMostComponents; ++count) {
    visit(start);
    start = path.find('/', start) + 1;
    if (start == 0 || start == path.size()) return;
  }
}

}  // namespace

FileMap::FileMap(const std::vector<SourceLocation>& old_files,
                 const std::vector<SourceLocation>& new_files, const source::PrefixMap& prefix_map,
                 const source::Diff& diff)
    : new_files_(new_files) {
  std::ranges::sort(new_files_);
  // A prefix may be that of either spelling.
  const auto mapped = [&](const SourceLocation& file) {
    std::string name = prefix_map(file.file);
    return name != source::normal_path(file.file) ? name : prefix_map(full_name(file));
  };
  for (const SourceLocation& file : old_files) files_[full_name(file)].name = mapped(file);
  find_diffs(diff);

  std::map<std::string, const SourceLocation*> by_name;
  Unpaired unpaired;
  for (const SourceLocation& file : new_files_) {
    for (const std::string_view name : {full_name(file), file.file})
      by_name.emplace(source::normal_path(name), &file);
    if (const auto same = files_.find(full_name(file)); same == files_.end()) {
      unpaired.emplace(mapped(file), &file);
    } else if (same->second.counterpart == nullptr) {
      same->second.counterpart = &file;
    }
  }
  for (auto& [old_name, file] : files_) {
    if (file.counterpart != nullptr) continue;
    for (const auto* names : {&by_name, &unpaired}) {
      if (const auto found = names->find(file.name); found != names->end())
        file.counterpart = found->second;
    }
    if (file.counterpart != nullptr) unpaired.erase(mapped(*file.counterpart));
  }
  learn_prefixes(unpaired);
}

/// The paths of a diff start from the root of the repository, and those of remarks from anywhere.
/// So a file of the diff is the shortest name that ends with its path, or the longest that its path
/// ends with.
void FileMap::find_diffs(const source::Diff& diff) {
  std::map<std::string_view, File*> by_name;
  std::map<std::string_view, File*> by_ending;
  for (auto& [old_name, file] : files_) {
    std::string_view name = file.name;
    if (source::is_system_path(name)) continue;
    while (name.starts_with("../")) name.remove_prefix(3);
    by_name.emplace(name, &file);
    for_each_start(name, [&, candidate = &file](size_t start) {
      File*& best = by_ending[name.substr(start)];
      if (best == nullptr || candidate->name.size() < best->name.size()) best = candidate;
    });
  }
  for (const source::FileDiff& changed : diff.files) {
    const std::string_view path = changed.before.path;
    const auto ending = by_ending.find(path);
    File* file = ending == by_ending.end() ? nullptr : ending->second;
    for_each_start(path, [&](size_t start) {
      const auto name = by_name.find(path.substr(start));
      if (file == nullptr && name != by_name.end()) file = name->second;
    });
    if (file == nullptr || path.empty() || changed.after.path.empty()) continue;
    // Of two claims, that with more of the path wins.
    const auto fit = [&](const source::FileDiff& one) {
      const bool is_whole = source::ends_with_path(file->name, one.before.path);
      return is_whole ? std::ssize(one.before.path) : -std::ssize(one.before.path);
    };
    if (file->diff == nullptr || fit(changed) > fit(*file->diff)) file->diff = &changed;
  }
  for (auto& [old_name, file] : files_) {
    if (file.diff == nullptr || !source::ends_with_path(file.name, file.diff->before.path))
      continue;
    file.name.resize(file.name.size() - file.diff->before.path.size());
    file.name += file.diff->after.path;
  }
}

void FileMap::learn_prefixes(Unpaired& unpaired) {
  // An ending that this many files share, such as "mod.rs", tells nothing.
  constexpr size_t kMostNamesakes = 16;
  std::map<std::string_view, std::vector<std::string_view>> by_ending;
  for (const std::string& name : llvm::make_first_range(unpaired)) {
    for_each_start(name, [&](size_t start) {
      by_ending[std::string_view(name).substr(start)].push_back(name);
    });
  }

  struct Candidate {
    File* file;
    std::string_view new_name;
    Prefixes prefixes;
  };
  std::vector<Candidate> candidates;
  std::map<Prefixes, size_t> votes;
  for (File& file : llvm::make_second_range(files_)) {
    if (file.counterpart != nullptr) continue;
    const std::string_view name = file.name;
    bool has_longer_ending = false;
    for_each_start(name, [&](size_t start) {
      const auto found = by_ending.find(name.substr(start));
      if (found == by_ending.end() || std::exchange(has_longer_ending, true) ||
          found->second.size() > kMostNamesakes)
        return;
      for (const std::string_view other : found->second) {
        const Prefixes prefixes(name.substr(0, start),
                                other.substr(0, other.size() - found->first.size()));
        candidates.push_back({&file, other, prefixes});
        ++votes[prefixes];
      }
    });
  }

  std::ranges::stable_sort(candidates, std::greater(),
                           [&](const Candidate& one) { return votes[one.prefixes]; });
  for (const Candidate& candidate : candidates) {
    if (candidate.file->counterpart == nullptr)
      candidate.file->counterpart =
          std::exchange(unpaired[std::string(candidate.new_name)], nullptr);
  }
  // A file that has lost all its remarks moves with the others.
  if (candidates.empty()) return;
  const std::string from(candidates.front().prefixes.first);
  const std::string to(candidates.front().prefixes.second);
  for (File& file : llvm::make_second_range(files_)) {
    if (file.counterpart == nullptr && !from.empty() && file.name.starts_with(from))
      file.name.replace(0, from.size(), to);
  }
}

SourceLocation FileMap::operator()(SourceLocation location) const {
  const File& file = files_.at(full_name(location));
  if (file.counterpart != nullptr)
    return {file.counterpart->file, location.line, location.column, file.counterpart->path};
  if (file.name == full_name(location)) return location;
  if (!location.path.empty() && source::ends_with_path(file.name, location.file))
    return {location.file, location.line, location.column, file.name};
  return {file.name, location.line, location.column};
}

const source::FileDiff* FileMap::diff_of(const SourceLocation& old_file) const {
  return files_.at(full_name(old_file)).diff;
}

bool FileMap::has_common_file() const {
  return std::ranges::any_of(files_,
                             [](const auto& one) { return one.second.counterpart != nullptr; });
}

}  // namespace profpipe::remarks
