// Describes instrumented IR as counter layouts.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "symbols/module.h"

namespace llvm {
class DISubprogram;
class Module;
}  // namespace llvm

namespace profpipe::symbols {

class LayoutReader {
 public:
  /// `module` must not have been optimized yet. Plain line tables have no symbols for inlined
  /// functions, so those are noted here.
  LayoutReader(llvm::Module& module, Module& into);

  /// Adds the functions that the front end has instrumented, and returns whether there are any.
  bool read_front_end_hashes();

  /// Adds the functions of the module, which IR instrumentation must have just passed over.
  void read_instrumented();

 private:
  llvm::Module& module_;
  Module& into_;
  llvm::DenseMap<const llvm::DISubprogram*, Name> symbols_;
};

}  // namespace profpipe::symbols
