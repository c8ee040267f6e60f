#include "symbols/replay/cache.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/MemoryBuffer.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "io/input.h"
#include "io/output.h"
#include "support/error.h"
#include "support/sort_unique.h"

namespace profpipe::symbols {
namespace {

namespace fs = std::filesystem;

/// An entry is its checksum, the hash of the inputs, their paths, an empty path, and the bitcode,
/// with a NUL after all but the last. A new layout needs a new tag.
constexpr std::string_view kLayoutTag = "profpipe bitcode cache 1";

/// Hashes a sequence of strings, and where each ends.
class Hash {
 public:
  Hash& add(llvm::StringRef text) {
    state_.update(concat(text.size(), ":"));
    state_.update(text);
    return *this;
  }

  Hash& add_all(const std::vector<std::string>& texts) {
    add(std::to_string(texts.size()));
    for (const std::string& text : texts) add(text);
    return *this;
  }

  std::string hex() { return llvm::toHex(state_.final<20>(), /*LowerCase=*/true); }

 private:
  llvm::BLAKE3 state_;
};

std::string hash_file(const std::string& path) {
  const auto contents = llvm::MemoryBuffer::getFileAsStream(path);
  return contents ? Hash().add((*contents)->getBuffer()).hex() : "unreadable";
}

std::vector<std::string> list_directory(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error))
    names.push_back(entry->path().filename());
  return names;
}

/// The dependencies, and the files that options name, such as modules, plugins and ignore lists.
std::vector<std::string> input_files(const FrontEndCommand& command,
                                     const std::vector<std::string>& dependencies) {
  const fs::path directory = command.directory;
  std::vector<std::string> files;
  for (const std::string& dependency : dependencies) files.push_back(directory / dependency);
  for (const std::string& argument : command.arguments) {
    std::error_code missing;
    const fs::path path = directory / argument.substr(argument.rfind('=') + 1);
    if (fs::is_regular_file(path, missing)) files.push_back(path);
    if (!argument.starts_with("-fprebuilt-module-path=")) continue;
    for (const std::string& name : list_directory(path)) {
      if (name.ends_with(".pcm")) files.push_back(path / name);
    }
  }
  sort_unique(files);
  return files;
}

bool is_unchanged_since(const std::string& path, std::chrono::system_clock::time_point time) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 &&
         std::chrono::seconds(status.st_ctim.tv_sec) +
                 std::chrono::nanoseconds(status.st_ctim.tv_nsec) <
             time.time_since_epoch();
}

std::string read_entry(const fs::path& path) {
  try {
    return std::string(io::Input(path).read_all());
  } catch (const Error&) {
    return "";  // A missing or damaged entry is only a miss.
  }
}

llvm::StringRef take_field(llvm::StringRef& entry) {
  const auto [field, rest] = entry.split('\0');
  entry = rest;
  return field;
}

}  // namespace

template <typename Value>
const Value& BitcodeCache::Memo<Value>::operator()(const std::string& path) {
  std::unique_lock lock(mutex_);
  if (const auto found = known_.find(path); found != known_.end()) return found->second;
  lock.unlock();
  Value value = compute_(path);
  lock.lock();
  return known_.try_emplace(path, std::move(value)).first->second;
}

BitcodeCache::BitcodeCache(fs::path directory)
    : directory_(std::move(directory)), content_hash_(hash_file), names_in_(list_directory) {
  std::error_code error;
  fs::create_directories(directory_, error);
  if (error) throw Error(printable(directory_.native()), ": cannot create: ", error.message());
}

std::optional<std::string> BitcodeCache::find(const FrontEndCommand& command,
                                              const Compiler& compiler) {
  const std::string bytes = read_entry(path_of(command, compiler));
  llvm::StringRef entry = bytes;
  const llvm::StringRef checksum = take_field(entry);
  if (checksum != Hash().add(entry).hex()) return std::nullopt;
  const llvm::StringRef inputs = take_field(entry);
  std::vector<std::string> dependencies;
  for (llvm::StringRef path = take_field(entry); !path.empty(); path = take_field(entry))
    dependencies.push_back(path.str());
  if (inputs != hash_inputs(command, input_files(command, dependencies))) return std::nullopt;
  return entry.str();
}

void BitcodeCache::store(const FrontEndCommand& command, const Compiler& compiler,
                         const Compiled& compiled) {
  if (compiled.dependencies.empty()) return;
  const std::vector<std::string> files = input_files(command, compiled.dependencies);
  std::string entry = hash_inputs(command, files) + '\0';
  // If a file was edited during this run, the compiler may have seen other contents than we did.
  const auto is_settled = [&](const std::string& file) {
    return is_unchanged_since(file, opened_);
  };
  if (!llvm::all_of(files, is_settled) || !llvm::all_of(namesakes(command, files), is_settled))
    return;
  for (const std::string& path : compiled.dependencies) entry += path + '\0';
  entry += '\0' + compiled.bitcode;

  const std::scoped_lock lock(writing_);  // A process can have only a few unfinished outputs.
  io::write_output(path_of(command, compiler),
                   [&] { return Hash().add(entry).hex() + '\0' + entry; });
}

fs::path BitcodeCache::path_of(const FrontEndCommand& command, const Compiler& compiler) const {
  Hash key;
  key.add(kLayoutTag).add(compiler.identity()).add(command.directory);
  key.add_all(command.environment).add_all(command.driver).add_all(command.arguments);
  return directory_ / (key.hex() + ".zst");
}

std::string BitcodeCache::hash_inputs(const FrontEndCommand& command,
                                      const std::vector<std::string>& files) {
  Hash hash;
  for (const std::string& file : files) hash.add(file).add(content_hash_(file));
  return hash.add_all(namesakes(command, files)).hex();
}

/// A new header can hide one that comes later in the search, although no dependency has changed.
/// This returns every file that an #include of one of `files` could find, however it is spelled.
std::vector<std::string> BitcodeCache::namesakes(const FrontEndCommand& command,
                                                 const std::vector<std::string>& files) {
  std::set<std::string> directories = {command.directory};
  for (const std::string& directory : include_directories(command))
    directories.insert(fs::path(command.directory) / directory);
  llvm::StringMap<std::vector<llvm::StringRef>> spellings;  // By their first component.
  for (const llvm::StringRef file : files) {
    directories.insert(file.rsplit('/').first.str());
    for (llvm::StringRef tail = file; !tail.empty(); tail = tail.split('/').second)
      spellings[tail.split('/').first].push_back(tail);
  }

  std::vector<std::string> found;
  for (const std::string& directory : directories) {
    for (const std::string& name : names_in_(directory)) {
      const auto candidates = spellings.find(name);
      if (candidates == spellings.end()) continue;
      for (const llvm::StringRef spelling : candidates->second) {
        std::string path = directory + "/" + spelling.str();
        std::error_code missing;
        if (std::ranges::binary_search(files, path) || fs::is_regular_file(path, missing))
          found.push_back(std::move(path));
      }
    }
  }
  sort_unique(found);
  return found;
}

}  // namespace profpipe::symbols
