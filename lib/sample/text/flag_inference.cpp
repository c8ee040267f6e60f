#include "sample/text/flag_inference.h"

#include "support/error.h"

namespace profpipe::sample {

void FlagInference::weigh(Question& question, std::optional<bool> evidence, uint64_t line) const {
  if (!evidence || evidence == question.answer) return;
  if (question.answer) {
    throw Error(input_, ":", line, ": expected ", *evidence ? question.no : question.yes,
                " as on line ", question.line, ", found ", *evidence ? question.yes : question.no,
                "; one file cannot hold unlike profiles");
  }
  question.answer = evidence;
  question.line = line;
}

void FlagInference::pass_on(Function& function, Name bracketed) {
  if (contexts_.answer.value_or(true)) {
    function.flags |= kContexts;
  } else if (bracketed != Name::kNone) {
    function.root().name = bracketed;
  }
  if (probes_.answer.value_or(false)) function.flags |= kProbes;
  sink_.add(function);
}

void FlagInference::add(Function& function, const Evidence& evidence) {
  weigh(contexts_, evidence.contexts, function.line);
  weigh(probes_, evidence.probes, function.line);
  if (!contexts_.answer || !probes_.answer) {
    waiting_.push_back({function, evidence.bracketed});
    return;
  }
  finish();
  pass_on(function, evidence.bracketed);
}

void FlagInference::finish() {
  for (Waiting& waiting : waiting_) pass_on(waiting.function, waiting.bracketed);
  waiting_.clear();
}

}  // namespace profpipe::sample
