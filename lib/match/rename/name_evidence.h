// Evidence for a rename from the parts of the two names.
#pragma once

#include "match/rename/base_name_index.h"
#include "match/rename/candidate.h"

namespace profpipe::match {

/// Fills in the evidence about the base name, the scope, the template arguments and the signature.
void add_name_evidence(const NameTokenizer& tokenizer, const NameFeatures& from,
                       const NameFeatures& to, Evidence& evidence);

}  // namespace profpipe::match
