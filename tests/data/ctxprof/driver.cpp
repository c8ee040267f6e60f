// Runs serve, and prints the contextual profile as YAML. It is not instrumented itself.
#include <llvm/ProfileData/CtxInstrContextNode.h>

#include <iostream>

using llvm::ctx_profile::ContextNode;

extern "C" void __llvm_ctx_profile_start_collection(unsigned seconds_of_root_detection);
extern "C" bool __llvm_ctx_profile_fetch(llvm::ctx_profile::ProfileWriter& writer);
extern "C" int serve(int n);

volatile int ledger;
void book(int n) { ledger = n; }
void say(const char* /*text*/) {}

struct Printer : llvm::ctx_profile::ProfileWriter {
  static void print(const ContextNode& node) {
    std::cout << "Guid: " << node.guid() << ", Counters: [";
    for (uint32_t i = 0; i < node.counters_size(); ++i)
      std::cout << node.counters()[i] << ", ";
    std::cout << "], Callsites: [";
    for (uint32_t i = 0; i < node.callsites_size(); ++i) {
      std::cout << "[";
      for (const ContextNode* callee = node.subContexts()[i]; callee; callee = callee->next()) {
        std::cout << "{";
        print(*callee);
        std::cout << "}, ";
      }
      std::cout << "], ";
    }
    std::cout << "]";
  }

  void startContextSection() override { std::cout << "Contexts:\n"; }
  void writeContextual(const ContextNode& root, const ContextNode*, uint64_t entries) override {
    std::cout << "  - {TotalRootEntryCount: " << entries << ", ";
    print(root);
    std::cout << "}\n";
  }
  void endContextSection() override {}
  void startFlatSection() override {}
  void writeFlat(uint64_t, const uint64_t*, size_t) override {}
  void endFlatSection() override {}
};

int main() {
  __llvm_ctx_profile_start_collection(0);
  for (int i = 0; i < 10; ++i)
    serve(i);
  Printer printer;
  return __llvm_ctx_profile_fetch(printer) ? 0 : 1;
}
