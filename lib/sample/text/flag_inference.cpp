#include "sample/text/flag_inference.h"

#include "support/error.h"

namespace profpipe::sample {

void FlagInference::update(InferredFlag& flag, std::optional<bool> evidence, uint64_t line) const {
  if (!evidence || evidence == flag.value) return;
  if (flag.value) {
    throw Error(input_, ":", line, ": expected ", *evidence ? flag.if_clear : flag.if_set,
                " as on line ", flag.line, ", found ", *evidence ? flag.if_set : flag.if_clear,
                "; one file cannot hold unlike profiles");
  }
  flag.value = evidence;
  flag.line = line;
}

void FlagInference::forward(Function& function, Name bracketed) {
  if (contexts_.value.value_or(true)) {
    function.flags |= kContexts;
  } else if (bracketed != Name::kNone) {
    function.root().name = bracketed;
  }
  if (probes_.value.value_or(false)) function.flags |= kProbes;
  sink_.add(function);
}

void FlagInference::add(Function& function, const Evidence& evidence) {
  update(contexts_, evidence.contexts, function.line);
  update(probes_, evidence.probes, function.line);
  if (!contexts_.value || !probes_.value) {
    pending_.push_back({function, evidence.bracketed});
    return;
  }
  finish();
  forward(function, evidence.bracketed);
}

void FlagInference::finish() {
  for (PendingFunction& pending : pending_) forward(pending.function, pending.bracketed);
  pending_.clear();
}

}  // namespace profpipe::sample
