#include "support/text.h"

#include <llvm/Support/FormatVariadic.h>

namespace profpipe {

std::string with_commas(uint64_t number) { return llvm::formatv("{0:N}", number); }

std::string percent(uint64_t part, uint64_t whole) {
  return llvm::formatv("{0:P1}",
                       whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace profpipe
