// Finds where functions are defined in the text of a diff, without parsing its language.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <string_view>

#include "source/diff.h"

namespace profpipe::match {

/// The identifiers that a line may define as functions. Each is followed by parameters and then by
/// an opening brace rather than a semicolon, unless the diff stops showing the text before that.
llvm::SmallVector<std::string_view, 2> names_defined(const source::FileVersion& version,
                                                     uint32_t line);

/// The identifiers of a line that stand alone as an initializer, an argument or an assigned value.
llvm::SmallVector<std::string_view, 2> names_used_as_values(std::string_view line);

/// The number of lines from a definition to its closing brace, or 0 if the diff does not show all.
uint32_t length_of_definition(const source::FileVersion& version, uint32_t line);

/// The identifier by which a base name appears in source: "Tree" for "~Tree", and "operator" for
/// "operator<". It is empty for a name that does not appear, such as that of a lambda.
std::string_view identifier_of(std::string_view base_name);

/// The identifiers and numbers of a text, in their order.
llvm::SmallVector<std::string_view> identifiers_of(std::string_view text);

/// Whether `text` has `identifier` as a whole word.
bool mentions(std::string_view text, std::string_view identifier);

}  // namespace profpipe::match
