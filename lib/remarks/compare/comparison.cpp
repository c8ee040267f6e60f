#include "remarks/compare/comparison.h"

#include "remarks/records.h"
#include "support/text.h"

namespace profpipe::remarks {
namespace {

/// A line in the manner of diff: "+ a.c:3:9: missed inline: ...".
std::string format_change(const Remark& remark) {
  std::string line = remark.change == Change::kAdded ? "+ " : "- ";
  if (const auto& location = remark.location)
    line += concat(location->file, ":", location->line, ":", location->column, ": ");
  line += concat(word_for(remark.type, kTypeNames), " ", remark.pass, ": ");
  for (const Argument& argument : remark.arguments) line += argument.value;
  return printable(line) + "\n";
}

}  // namespace

bool Comparison::read(kind::Side side, const stream::Record& record) {
  if (!read_record(record, remark_)) return false;
  sides_[side].add(remark_);
  return true;
}

bool Comparison::finish() {
  if (sides_[kind::kOld].empty() && sides_[kind::kNew].empty()) return false;
  for (Set& side : sides_) side.seal();
  differences_ = compare(sides_[kind::kOld], sides_[kind::kNew], settings_);
  return true;
}

void Comparison::write_records(stream::Writer& writer) const {
  for (const Remark& remark : differences_.remarks) write_record(remark, writer);
}

std::string Comparison::format() const {
  std::string text;
  size_t left_out = 0;
  for (const Remark& remark : differences_.remarks) {
    if (remark.is_bookkeeping() && !settings_.includes_bookkeeping) {
      ++left_out;
    } else {
      text += format_change(remark);
    }
  }
  if (left_out > 0)
    settings_.warn(concat("--bookkeeping would show ", counted(left_out, "more difference")));
  return text;
}

}  // namespace profpipe::remarks
