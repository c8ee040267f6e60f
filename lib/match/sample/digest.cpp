#include "match/sample/digest.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

#include "match/rename/tuning.h"
#include "support/hash_index.h"

namespace profpipe::match {

uint64_t digest_of(const sample::Profile& profile, const names::Pool& pool) {
  uint64_t digest = 0;
  const auto add = [&](Name name, auto... numbers) {
    digest = mix(digest, name == Name::kNone ? 0 : pool.guid(name));
    ((digest = mix(digest, numbers)), ...);
  };
  for (const sample::Function& function : profile.functions) {
    add(Name::kNone, function.head);
    for (const sample::Frame& frame : function.callers) add(frame.name, frame.site.key());
    for (const sample::Body& body : function.bodies)
      add(body.name, body.parent, body.site.key(), body.checksum, body.total);
    for (const sample::Count& count :
         llvm::concat<const sample::Count>(function.counts, function.vtables))
      add(count.name, count.body, count.location.key(), count.value);
  }
  return digest;
}

uint64_t digest_of_repair(uint64_t profile, const Build& build, const Options& options) {
  const float confidence = options.min_confidence.value_or(kRenameTuning.confidence.minimum);
  return mix(mix(profile, build.digest()),
             mix(std::bit_cast<uint32_t>(confidence), options.infers ? 1 : 0));
}

}  // namespace profpipe::match
