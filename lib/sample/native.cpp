#include "sample/native.h"

#include <algorithm>

#include "io/lines.h"
#include "sample/binary_reader.h"
#include "sample/binary_writer.h"
#include "sample/text_reader.h"
#include "sample/text_writer.h"

namespace profpipe::sample {
namespace {

struct NameCensus {
  size_t named = 0;
  size_t nameless = 0;
};

NameCensus count_names(const Profile& profile, const names::Pool& pool) {
  NameCensus census;
  for (const Name name : used_names(profile, pool, names::Order(pool))) {
    ++(pool.has_text(name) ? census.named : census.nameless);
  }
  return census;
}

void warn_of_text_losses(const Profile& profile, const names::Pool& pool,
                         const WriteOptions& options, const Warn& warn) {
  if (options.md5 || options.compress)
    warn("text is neither hashed nor compressed; those options are for extbinary");
  if (!profile.symbols.empty()) warn("text cannot hold the symbol list, which is left out");
  if ((profile.flags & kPartial) != 0) warn("text cannot mark a profile as partial");
  if ((profile.flags & kFlowSensitive) != 0) {
    warn("text cannot mark a profile as flow-sensitive; read it back with --profile-isfs");
  }
  if (const size_t nameless = count_names(profile, pool).nameless; nameless > 0) {
    warn(counted(nameless, "function") +
         " known only by MD5: text gives the number, which clang takes for a name");
  }
}

ExtbinaryOptions extbinary_options(const Profile& profile, const names::Pool& pool,
                                   const WriteOptions& options, const Warn& warn) {
  const NameCensus census = count_names(profile, pool);
  if (census.nameless > 0 && census.named > 0 && !options.md5) {
    warn(counted(census.nameless, "function") +
         " known only by MD5, so all names are written as MD5");
  }
  const bool has_vtables = std::ranges::any_of(
      profile.functions, [](const Function& function) { return !function.vtables.empty(); });
  if (has_vtables && !options.vtables) {
    warn(
        "the profile has vtables, which need LLVM 22 to read; "
        "--extbinary-write-vtable-type-prof=false leaves them out");
  }
  return {.md5 = options.md5 || census.nameless > 0,
          .compress = options.compress,
          .split_layout = options.split_layout,
          .vtables = options.vtables.value_or(has_vtables)};
}

}  // namespace

bool read_native(io::Input& input, io::Format format, names::Interner& names, Sink& sink,
                 const Warn& warn, Flags assumed) {
  switch (format) {
    case io::Format::kEmpty: return true;
    case io::Format::kSampleText: read_text(input, names, sink, warn, assumed); return true;
    case io::Format::kSampleExtbinary:
      read_extbinary(input.read_all(), input.name(), names, sink);
      return true;
    case io::Format::kSampleBinary:
      read_binary(input.read_all(), input.name(), names, sink, assumed);
      return true;
    default: return false;
  }
}

void amend(Profile& profile, names::Pool& pool, const WriteOptions& options) {
  if (options.partial) profile.change_flags(kPartial);
  if (options.vtables == false) {
    for (Function& function : profile.functions) function.vtables.clear();
  }
  if (options.drop_symbols) profile.symbols.clear();
  if (options.symbols_path.empty()) return;
  io::Input list(options.symbols_path);
  io::for_each_entry(list, [&](std::string_view symbol, const io::LineReader&) {
    profile.symbols.push_back(pool.intern(symbol).name);
  });
  sort_profile(profile, names::Order(pool));
}

void write_native(Profile profile, const names::Pool& pool, const std::vector<std::string>& inputs,
                  NativeFormat format, const WriteOptions& options, io::Output& output,
                  const Warn& warn) {
  if (profile.functions.empty() && !options.allow_empty) {
    throw Error("the input has no samples; --allow-empty writes an empty profile");
  }
  settle_conflicts(profile, options.on_conflict, pool, inputs, warn);
  if (format == NativeFormat::kText) {
    write_text(profile, pool, options.split_layout, output);
    warn_of_text_losses(profile, pool, options, warn);
  } else {
    if (output.is_terminal()) throw UsageError("extbinary is not for a terminal; use -o FILE");
    output.write(encode_extbinary(profile, pool, extbinary_options(profile, pool, options, warn)));
  }
  output.commit();
}

}  // namespace profpipe::sample
