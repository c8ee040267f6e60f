#include "memprof/hints/reading.h"

#include <deque>

#include "memprof/records.h"

namespace profpipe::memprof {
namespace {

/// Decodes and hashes contexts on one thread, and keeps them until they can be added in order.
class alignas(64) Decoder {
 public:
  explicit Decoder(names::Pool& pool) : names_(pool) {}

  void decode(const stream::Record& record) {
    if (count_ == contexts_.size()) contexts_.emplace_back();
    auto& [context, hash] = contexts_[count_];
    if (!read_record(record, names_, context)) return;
    for (Frame& frame : context.stack) {
      if (!frame.file.empty()) frame.file = files_[files_.add(frame.file).number];
    }
    hash = hash_of(context.stack);
    ++count_;
  }

  void commit(Profile& profile) {
    for (const auto& [context, hash] : std::span(contexts_).first(std::exchange(count_, 0)))
      profile.add(context, hash, 1);
  }

 private:
  names::Interner names_;
  names::StringTable files_;
  std::vector<std::pair<Context, uint64_t>> contexts_;  // Those past count_ lend their memory.
  size_t count_ = 0;
};

}  // namespace

Profile read_contexts(const std::vector<std::string>& paths, names::Pool& pool, unsigned threads,
                      const Warn& warn) {
  Profile profile;
  std::deque<Decoder> decoders;
  while (decoders.size() < threads) decoders.emplace_back(pool);
  const stream::Decoding decoding{
      [&](const stream::Record& record, unsigned worker) { decoders[worker].decode(record); },
      [&](unsigned worker) { decoders[worker].commit(profile); }};
  for (const std::string& path : paths) {
    io::Input input(path);
    stream::Reader(input, threads).for_each(decoding);
  }
  profile.finish(warn);
  return profile;
}

}  // namespace profpipe::memprof
