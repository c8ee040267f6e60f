#include "match/rename/name_evidence.h"

#include "match/rename/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kNames = kRenameTuning.names;

float similarity(bool is_same, const FeatureSet& a, const FeatureSet& b) {
  return is_same ? 1 : kNames.shared_tokens * dice_coefficient(a, b);
}

}  // namespace

void add_name_evidence(const NameTokenizer& tokenizer, const NameFeatures& from,
                       const NameFeatures& to, Evidence& evidence) {
  const auto spelling = [&](Token a, Token b) {
    return a == kNoToken || b == kNoToken ? static_cast<float>(a == b) : tokenizer.similarity(a, b);
  };
  evidence.base_name = spelling(from.base, to.base);
  evidence.scope = kNames.inner_scope * spelling(from.inner_scope, to.inner_scope) +
                   kNames.all_scopes * dice_coefficient(from.scope, to.scope);
  evidence.arguments =
      similarity(from.arguments_hash == to.arguments_hash, from.arguments, to.arguments);
  evidence.signature =
      similarity(from.signature_hash == to.signature_hash, from.signature, to.signature);
}

}  // namespace profpipe::match
