#include "sample/native.h"

#include <algorithm>
#include <cmath>

#include "sample/binary/reader.h"
#include "sample/binary/writer.h"
#include "sample/gcc/reader.h"
#include "sample/symbol_list.h"
#include "sample/text/reader.h"
#include "sample/text/writer.h"

namespace profpipe::sample {
namespace {

struct NameCensus {
  size_t named = 0;
  size_t nameless = 0;
  bool has_unique_names = false;
};

NameCensus count_names(const Profile& profile, const names::Pool& pool) {
  NameCensus census;
  for (const Name name : used_names(profile, pool, names::Order(pool))) {
    ++(pool.has_text(name) ? census.named : census.nameless);
    census.has_unique_names |= pool.has_text(name)
                                   ? pool.text(name).find(".__uniq.") != std::string_view::npos
                                   : (profile.flags & kUniqueNames) != 0;
  }
  return census;
}

/// Text and the old binary format hold only functions.
void warn_of_losses(const Profile& profile, const Options& options, const std::string& format,
                    const Warn& warn) {
  if (options.md5 || options.compress)
    warn(format + " is neither hashed nor compressed; those options are for extbinary");
  if (!profile.symbols.empty()) warn(format + " cannot hold the symbol list, which is left out");
  if ((profile.flags & kPartial) != 0) warn(format + " cannot mark a profile as partial");
  if ((profile.flags & kFlowSensitive) != 0)
    warn(format + " cannot mark a profile as flow-sensitive; read it back with --profile-isfs");
}

bool has_vtables(const Profile& profile) {
  return std::ranges::any_of(profile.functions,
                             [](const Function& function) { return !function.vtables.empty(); });
}

ExtbinaryOptions extbinary_options(const Profile& profile, const names::Pool& pool,
                                   const Options& options, const Warn& warn) {
  const NameCensus census = count_names(profile, pool);
  if (census.nameless > 0 && census.named > 0 && !options.md5) {
    warn(counted(census.nameless, "function") +
         " known only by MD5, so all names are written as MD5");
  }
  if (has_vtables(profile) && !options.vtables) {
    warn(
        "the profile has vtables, which need LLVM 22 to read; "
        "--extbinary-write-vtable-type-prof=false leaves them out");
  }
  // llvm-profdata 22 omits this flag under --use-md5, and by default we write its bytes.
  const bool marks_unique_names = options.marks_unique_names.value_or(!options.md5);
  if (census.has_unique_names && options.md5 && !options.marks_unique_names) {
    warn(
        "as with llvm-profdata, clang will not find the static functions with \".__uniq.\" names "
        "in this MD5 profile; add --mark-unique-names");
  }
  return {.md5 = options.md5 || census.nameless > 0,
          .marks_unique_names = marks_unique_names && census.has_unique_names,
          .summarizes_by_leaf = options.reshaping.summarizes_by_leaf,
          .compress = options.compress,
          .split_layout = options.split_layout,
          .vtables = options.vtables.value_or(has_vtables(profile))};
}

void encode(const Profile& profile, const names::Pool& pool, NativeFormat format,
            const Options& options, io::Output& output, const Warn& warn) {
  if (format == NativeFormat::kExtbinary)
    return output.write(
        encode_extbinary(profile, pool, extbinary_options(profile, pool, options, warn)));
  const size_t nameless = count_names(profile, pool).nameless;
  if (format == NativeFormat::kText) {
    write_text(profile, pool, options.split_layout, output);
    warn_of_losses(profile, options, "text", warn);
    if (nameless > 0)
      warn(counted(nameless, "function") +
           " known only by MD5: text gives the number, which clang takes for a name");
    return;
  }
  const std::string binary = "the old binary format";
  if ((profile.flags & (kContexts | kProbes)) != 0 || nameless > 0 || options.split_layout)
    throw Error(binary, " has no contexts, probes, MD5 names or split layout; use extbinary");
  output.write(encode_binary(profile, pool));
  warn_of_losses(profile, options, binary, warn);
  if (has_vtables(profile) || (profile.flags & kPreInlined) != 0)
    warn(binary + " cannot hold vtables or attributes, which are left out");
}

/// Drops the coldest functions until the file fits. The steps are llvm-profdata's, which may
/// overshoot.
void trim_to_size(Profile& profile, const names::Pool& pool, NativeFormat format,
                  const Options& options, const Warn& warn) {
  const size_t at_first = profile.functions.size();
  for (;;) {
    io::StringOutput trial;
    encode(profile, pool, format, options, trial, [](const std::string&) {});
    if (trial.text().size() <= options.size_limit) break;
    const double ratio =
        static_cast<double>(options.size_limit) / static_cast<double>(trial.text().size());
    const size_t count = profile.functions.size();
    const auto guess = static_cast<size_t>(std::round(static_cast<double>(count) * ratio * ratio));
    if (count <= 1 || guess == 0)
      throw Error("--output-size-limit: ", options.size_limit, " bytes leave no function");
    profile.functions.resize(std::min(guess, count - 1));
  }
  if (profile.functions.size() < at_first)
    warn(concat("the size limit leaves ", profile.functions.size(), " of ",
                counted(at_first, "function")));
}

}  // namespace

bool read_native(io::Input& input, io::Format format, names::Interner& names, Sink& sink,
                 const Warn& warn, Flags assumed) {
  switch (format) {
    case io::Format::kSampleText: read_text(input, names, sink, warn, assumed); return true;
    case io::Format::kSampleExtbinary:
      read_extbinary(input.read_all(), input.name(), names, sink);
      return true;
    case io::Format::kSampleBinary:
      read_binary(input.read_all(), input.name(), names, sink, assumed);
      return true;
    case io::Format::kSampleGcc:
      read_gcc(input.read_all(), input.name(), names, sink, warn);
      return true;
    default: return false;
  }
}

void amend(Profile& profile, const Options& options, const kind::Context& context) {
  names::Pool& pool = context.pool;
  reshape(profile, options.reshaping, context);
  if (options.partial) profile.change_flags(kPartial);
  if (options.vtables == false) {
    for (Function& function : profile.functions) function.vtables.clear();
  }
  if (options.drop_symbols) profile.symbols.clear();
  if (options.symbols_path.empty()) return;
  std::ranges::copy(read_symbol_list(options.symbols_path, pool),
                    std::back_inserter(profile.symbols));
  sort_profile(profile, names::Order(pool));
}

void write_native(Profile profile, NativeFormat format, const Options& options,
                  const kind::Context& context, io::Output& output) {
  const names::Pool& pool = context.pool;
  settle_conflicts(profile, context.policy.on_conflict, pool, context.inputs, context.warn);
  if (options.size_limit != 0) trim_to_size(profile, pool, format, options, context.warn);
  encode(profile, pool, format, options, output, context.warn);
}

}  // namespace profpipe::sample
