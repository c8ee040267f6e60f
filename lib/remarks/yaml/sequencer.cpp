#include "remarks/yaml/sequencer.h"

#include <algorithm>
#include <deque>

#include "io/output.h"
#include "remarks/yaml/writer.h"
#include "source/path.h"
#include "support/error.h"

namespace profpipe::remarks {
namespace {

constexpr std::string_view kSpoolName = "a temporary file";

}  // namespace

YamlSequencer::Key YamlSequencer::key_of(std::string_view function, const Reason& reason) {
  const SourceLocation at = reason.location.value_or(SourceLocation());
  return {std::string(function), std::string(reason.name), source::without_dots(at.file), at.line,
          at.column};
}

void YamlSequencer::add(Remark& remark) {
  text_.clear();
  append_yaml(remark, text_);
  Held entry;
  if (remark.is_about_loop() && remark.is_analysis()) {
    entry.key = key_of(remark.function, {remark.name, remark.location});
  } else if (remark.is_about_loop() && remark.is_missed()) {
    for (const Reason& reason : remark.reasons)
      entry.reasons.push_back(key_of(remark.function, reason));
  }

  if (!is_reordering_) {
    const std::vector<Reason> stated = remark.reasons;
    reader_.annotate(remark);
    is_reordering_ = remark.reasons != stated;
  } else if (!entry.key && entry.reasons.empty()) {
    return spool(text_);
  }
  if (is_reordering_ || reader_.has_pending_reasons()) {
    entry.text = text_;
    held_.push_back(std::move(entry));
    return;
  }
  write_in_order();
  write_(text_);
}

void YamlSequencer::finish() { is_reordering_ ? write_reordered() : write_in_order(); }

void YamlSequencer::write_in_order() {
  for (Held& entry : held_) {
    write_(entry.text);
    if (entry.key) written_.try_emplace(std::move(*entry.key), std::move(entry.text));
  }
  held_.clear();
}

void YamlSequencer::write_reordered() {
  struct Supply {
    std::deque<const std::string*> texts;
    size_t loops_left = 0;
  };
  std::map<Key, Supply> supplies;
  for (const Held& entry : held_) {
    for (const Key& reason : entry.reasons) ++supplies[reason].loops_left;
  }
  std::vector<const std::string*> unclaimed;
  for (const Held& entry : held_) {
    if (!entry.key) continue;
    if (const auto wanted = supplies.find(*entry.key); wanted != supplies.end()) {
      wanted->second.texts.push_back(&entry.text);
    } else {
      unclaimed.push_back(&entry.text);
    }
  }

  // The loops that cite one reason share its copies evenly, and repeat the last if there are too
  // few. A reason that the stream does not hold is lost.
  const auto write_reason = [&](const Key& reason) {
    Supply& supply = supplies.at(reason);
    const size_t share = (supply.texts.size() + supply.loops_left - 1) / supply.loops_left;
    --supply.loops_left;
    if (const auto earlier = written_.find(reason); share == 0 && earlier != written_.end())
      write_(earlier->second);
    for (size_t i = 0; i < share; ++i) {
      write_(*supply.texts.front());
      if (supply.texts.size() > 1) supply.texts.pop_front();
    }
  };
  if (spool_ && std::fseek(spool_.get(), 0, SEEK_SET) != 0) throw_system_error(kSpoolName, "write");
  for (const Held& entry : held_) {
    std::ranges::for_each(entry.reasons, write_reason);
    if (!entry.key) write_(entry.text);
    unspool(entry.spooled_after);
  }
  // At the end, the analyses that explain no missed loop cannot be mistaken for reasons.
  for (const std::string* text : unclaimed) write_(*text);
}

void YamlSequencer::spool(std::string_view text) {
  if (!spool_) spool_.reset(std::tmpfile());
  if (!spool_ || std::fwrite(text.data(), 1, text.size(), spool_.get()) != text.size())
    throw_system_error(kSpoolName, "write");
  held_.back().spooled_after += text.size();
}

void YamlSequencer::unspool(uint64_t size) {
  for (; size > 0; size -= text_.size()) {
    text_.resize(std::min<uint64_t>(size, io::kWriteSize));
    if (std::fread(text_.data(), 1, text_.size(), spool_.get()) != text_.size())
      throw_system_error(kSpoolName, "read");
    write_(text_);
  }
}

}  // namespace profpipe::remarks
