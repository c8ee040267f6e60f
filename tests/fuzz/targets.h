// What the fuzzer runs, and what the unit tests run on the inputs that it has found faults with.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace profpipe::fuzz {

/// Gives the bytes to the code behind a filter. An Error is a fine outcome; a broken promise, such
/// as a round trip that differs, throws std::logic_error.
using Target = void (*)(std::string_view bytes);

const std::map<std::string, Target>& targets();

}  // namespace profpipe::fuzz
