// libFuzzer's way into the target that FUZZ_TARGET names. scripts/fuzz runs it.
#include <cstdint>
#include <cstdlib>

#include "targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer asks for this name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("FUZZ_TARGET");
  static const profpipe::fuzz::Target target =
      profpipe::fuzz::targets().at(name == nullptr ? "" : name);
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
