"use strict";

// Each entry says what a common remark means and what usually helps. The key is "pass/name" or the name alone.
const ADVICE = new Map(Object.entries({
  "inline/NoDefinition": "The callee's body is in another module. Move it to a header, or build with -flto=thin.",
  "inline/TooCostly": "The callee is too big for this call's threshold. Move its rare paths into a function of their own, or give the compiler a profile: hot calls get a higher threshold.",
  "inline/NeverInline": "The callee cannot or must not be inlined, and the message says why. Remove noinline if it is not needed.",
  "inline/Inlined": "The call was replaced by the callee's body.",
  "gvn/LoadClobbered": "A value is loaded again, because a store or call between may have changed it. Keep it in a local variable, mark pointers __restrict, or declare the call pure.",
  "licm/LoadWithLoopInvariantAddressInvalidated": "The loop reloads one address each time, because something in it may write there. Load the value into a local before the loop.",
  "licm/LoadWithLoopInvariantAddressCondExecuted": "The load runs only under a condition, so it may not be safe before the loop. If it is, move it there yourself.",
  "licm/Hoisted": "Work that does not change was moved before the loop.",
  "loop-vectorize/MissedDetails": "The loop stays scalar. Its reasons say what is in the way; each has to go.",
  "loop-vectorize/Vectorized": "The loop works on several elements at once.",
  "loop-vectorize/VectorizationNotBeneficial": "Vector code would be legal but no faster by the cost model. A newer -march or contiguous data may change that.",
  "loop-vectorize/InterleavingNotBeneficial": "Running several iterations side by side would gain nothing. This rarely needs action.",
  CantVectorizeLibcall: "The loop calls a function that has no vector form. Let it be inlined; for math, use -fno-math-errno or -fveclib.",
  CantComputeNumberOfIterations: "The trip count is not known on entry. Compute the bound in a local first, and avoid early exits.",
  UnsupportedUncountableLoop: "The loop ends on a condition of its data. Find the length first, then loop over it.",
  TooManyUncountableEarlyExits: "The loop has several exits that depend on its data. Join them into one, or search first and then work.",
  NonReductionValueUsedOutsideLoop: "A value is carried from one iteration to the next in a way that is no plain sum, minimum or the like. Use an index in place of a moving pointer, or split the loop.",
  NoInductionVariable: "The loop has no counter. A loop over an index can be vectorized; a walk along pointers cannot.",
  NoCFGForSelect: "The branches in the loop cannot become selects. Compute both sides without side effects, and choose with ?:.",
  CantVectorizeInstruction: "An instruction here has no vector form. Move it out of the loop.",
  CantIdentifyArrayBounds: "The addresses do not follow the counter, so overlap cannot be checked. Mark the pointers __restrict, or index directly.",
  CantReorderFPOps: "Vectorizing would change the order, and so the rounding, of floating-point operations. Allow it with #pragma clang fp reassociate(on) or -ffast-math.",
  UnsafeDep: "One iteration may read what another writes. Restructure the loop; if that cannot happen, say so with __restrict or vectorize(assume_safety).",
  TooManyMemoryRuntimeChecks: "Too many pointers would have to be checked for overlap. Mark them __restrict.",
  FailedRequestedVectorization: "A pragma asked for this loop to be vectorized, and it was not.",
  "slp-vectorizer/NotBeneficial": "Neighbouring operations could be joined, but packing them would cost more than it saves. This rarely needs action.",
  "slp-vectorizer/NotPossible": "Neighbouring operations could not be joined. This rarely needs action.",
  "regalloc/LoopSpillReloadCopies": "The loop needs more registers than there are, or copies between them. Split it, or move calls out of it.",
  "regalloc/SpillReloadCopies": "The function's total of spills, reloads and copies. Those in hot loops matter.",
  "prologepilog/StackSize": "The size of the function's stack frame.",
  "asm-printer/InstructionCount": "The number of machine instructions in the function.",
  "asm-printer/InstructionMix": "The machine instructions of one basic block.",
}));

// These passes report statistics about the generated code, and not optimization decisions.
const BOOKKEEPING = new Set(["asm-printer", "prologepilog", "size-info", "stack-frame-layout", "annotation-remarks"]);

// Without hotness, missed optimizations are ranked by the typical gain from fixing one.
const PROMISING = ["transform-warning", "loop-vectorize", "inline", "licm", "loop-idiom", "gvn", "regalloc"];
