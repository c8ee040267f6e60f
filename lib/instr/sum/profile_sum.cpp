#include "instr/sum/profile_sum.h"

#include "instr/indexed/reader.h"
#include "instr/records.h"
#include "instr/sum/conflicts.h"
#include "instr/sum/selection.h"
#include "instr/text/reader.h"

namespace profpipe::instr {
namespace {

RecordVisitor adding_to(Accumulator& target, const kind::Source& source) {
  return [&target, &source](const Record& record) {
    if (source.shard.is_all() || source.shard.has(source.names.guid(record.name)))
      target.add(record, source.weight);
  };
}

class RecordFeed : public kind::Feed {
 public:
  RecordFeed(Accumulator& target, const kind::Source& source)
      : target_(target),
        source_(source),
        reader_(source.names, source.index, adding_to(target, source)) {}

  bool add(const stream::Record& record) override { return reader_.read(record); }
  void finish() override { target_.add(reader_.metadata(), source_.weight, source_.shard); }

 private:
  Accumulator& target_;
  const kind::Source& source_;
  RecordReader reader_;
};

}  // namespace

std::unique_ptr<kind::Feed> ProfileSum::feed(const kind::Source& source) {
  return std::make_unique<RecordFeed>(accumulator_, source);
}

bool ProfileSum::add_native(io::Input& input, io::Format format, const kind::Source& source) {
  const auto add = [&](const Metadata& metadata) {
    accumulator_.add(metadata, source.weight, source.shard);
  };
  if (format == io::Format::kInstrumentationRaw) {
    raw_.add({input.read_all(), input.name()}, source);
  } else if (format == io::Format::kIndexedProfile) {
    add(read_indexed({input.read_all(), input.name()}, source, adding_to(accumulator_, source)));
  } else if (format == io::Format::kInstrumentationText) {
    add(read_text(input, source, adding_to(accumulator_, source)));
  } else {
    return false;
  }
  return true;
}

bool ProfileSum::adds_all_or_nothing(io::Format format) const {
  return format == io::Format::kInstrumentationRaw;
}

std::unique_ptr<kind::Sum> ProfileSum::make_empty() const {
  return std::make_unique<ProfileSum>(options_);
}

void ProfileSum::absorb(kind::Sum& other) {
  auto& from = static_cast<ProfileSum&>(other);
  from.raw_.flush();
  accumulator_.absorb(from.accumulator_);
}

bool ProfileSum::is_empty() {
  raw_.flush();
  return accumulator_.is_unused();
}

Profile ProfileSum::take_unchecked(const names::Pool& pool, const Warn& warn) {
  raw_.flush();
  return accumulator_.finish(pool, warn);
}

Profile ProfileSum::take(const kind::Context& context) {
  Profile profile = take_unchecked(context.pool, context.warn);
  if (const std::string unlike = profile.metadata.unlike_inputs(context.inputs); !unlike.empty())
    throw Error("cannot merge unlike profiles: ", unlike);
  apply_selection(profile, options_, context);
  if (!options_.keeps_vtable_names) profile.metadata.vtables.clear();
  if (context.policy.sparse) drop_unexecuted(profile);
  return profile;
}

void ProfileSum::finish(const kind::Context& context) {
  finished_ = take(context);
  if (context.policy.on_conflict == kind::OnConflict::kFail) settle_conflicts(finished_, context);
}

void ProfileSum::write_records(const kind::Context& context, stream::Writer& writer) {
  instr::write_records(finished_, context.pool, writer);
}

}  // namespace profpipe::instr
