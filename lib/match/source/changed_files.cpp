#include "match/source/changed_files.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "match/source/definitions.h"
#include "match/tuning.h"

namespace profpipe::match {
namespace {

/// The components of a path from the last to the first. Those before a ".." that cannot be resolved
/// are left out.
using Components = llvm::SmallVector<llvm::StringRef>;

Components components_of(std::string_view path) {
  Components parts;
  llvm::SplitString(path, parts, "/\\");
  Components resolved;
  for (const llvm::StringRef part : parts) {
    if (part == ".." && !resolved.empty()) resolved.pop_back();
    if (part != ".." && part != ".") resolved.push_back(part);
  }
  std::ranges::reverse(resolved);
  return resolved;
}

/// A file of the diff that a source file may be.
struct Guess {
  const source::FileDiff* file = nullptr;
  bool is_suffix = false;  // One path ends with the whole of the other.
  size_t shared = 0;       // The number of trailing components that are the same.

  /// The first lines of functions that the diff shows, with and without a function's name.
  std::set<uint32_t> confirmed = {};
  std::set<uint32_t> contradicted = {};

  bool is_refuted() const { return contradicted.size() > confirmed.size() + 1; }
  auto rank() const { return std::tuple(is_suffix, shared, confirmed.size()); }
};

struct DiffPath {
  Components components;
  const source::FileDiff* file;
};

/// The guesses for a source file are the files of the same name among `paths`, which are sorted. If
/// there are many, as of Rust's mod.rs, their directories must be the same too.
std::vector<Guess> guesses_for(const Components& own, std::span<const DiffPath> paths) {
  std::vector<Guess> guesses;
  for (size_t level = 0; level < own.size(); ++level) {
    paths = std::ranges::equal_range(paths, own[level], {},
                                     [&](const DiffPath& path) { return path.components[level]; });
    if (paths.size() <= kTuning.definitions.max_namesakes) break;
    for (; !paths.empty() && paths.front().components.size() == level + 1; paths = paths.subspan(1))
      guesses.push_back({paths.front().file, true, level + 1});
  }
  for (const auto& [path, file] : paths) {
    const size_t shared = std::ranges::mismatch(own, path).in1 - own.begin();
    guesses.push_back({file, shared == std::min(own.size(), path.size()), shared});
  }
  return guesses;
}

/// The guesses for each source file of the build.
std::vector<std::vector<Guess>> guesses_by_path(const source::Diff& diff,
                                                source::FileVersion source::FileDiff::* version,
                                                const Build& build) {
  std::vector<DiffPath> paths;
  for (const source::FileDiff& file : diff.files) {
    if (Components path = components_of((file.*version).path); !path.empty())
      paths.push_back({std::move(path), &file});
  }
  std::ranges::stable_sort(paths, {}, &DiffPath::components);
  std::vector<std::vector<Guess>> guesses(build.files().size());
  for (uint32_t i = 0; i < guesses.size(); ++i) {
    if (const Components own = components_of(build.files()[i]); !own.empty())
      guesses[i] = guesses_for(own, paths);
  }
  return guesses;
}

}  // namespace

ChangedFiles::ChangedFiles(const source::Diff& diff,
                           source::FileVersion source::FileDiff::* version, const Build& build,
                           const NameTokenizer& tokenizer, const Warn& warn)
    : diffs_(build.files().size()), is_rejected_(build.files().size()) {
  std::vector<std::vector<Guess>> guesses = guesses_by_path(diff, version, build);
  for (const Build::Function& function : build.functions()) {
    if (function.file == Build::kNoFile || function.line == 0) continue;
    for (Guess& guess : guesses[function.file]) {
      const std::optional<std::string_view> text = (guess.file->*version)[function.line].text;
      if (!text) continue;
      const std::string_view identifier = identifier_of(tokenizer.base_name(function.name));
      // A function that a macro defines lacks its name too, but its line has the arguments.
      if (mentions(*text, identifier)) {
        guess.confirmed.insert(function.line);
      } else if (!identifier.empty() && text->find('(') == std::string_view::npos) {
        guess.contradicted.insert(function.line);
      }
    }
  }

  std::map<std::string, const source::FileDiff*> refuted;
  for (size_t i = 0; i < guesses.size(); ++i) {
    std::vector<Guess>& options = guesses[i];
    std::erase_if(options, [](const Guess& guess) {
      return !guess.is_suffix && guess.confirmed.size() <= guess.contradicted.size();
    });
    std::ranges::sort(options, std::greater(), &Guess::rank);
    if (options.empty()) continue;
    is_rejected_[i] =
        options[0].is_refuted() || (options.size() > 1 && options[0].rank() == options[1].rank());
    diffs_[i] = is_rejected_[i] ? nullptr : options[0].file;
    if (is_rejected_[i]) refuted.emplace(build.files()[i], options[0].file);
  }
  FewWarnings few(warn);
  for (const auto& [path, file] : refuted) {
    few(concat(file->origin, ": this diff is not used for ", excerpt(path),
               ", because the symbols do not confirm that it is of that file and version"));
  }
  few.finish("files for which the diff is not used");
}

bool ChangedFiles::empty() const {
  return std::ranges::all_of(diffs_, [](const source::FileDiff* file) { return file == nullptr; });
}

}  // namespace profpipe::match
