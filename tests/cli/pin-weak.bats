#!/usr/bin/env bats

load helper

LINKAGES=$DATA/ctxprof/linkages.ll

@test "the result is opt's, as text and as bitcode" {
  opt -S -passes=noinline-nonprevailing <"$LINKAGES" >expected
  warns 'not instrumented' pin-weak <"$LINKAGES" | diff expected -
  warns "a call of 'inline' in 'strong' is marked alwaysinline" pin-weak --format bitcode <"$LINKAGES" | llvm-dis | diff expected -
  opt <"$LINKAGES" | pin-weak 2>/dev/null | llvm-dis | diff expected -
  opt <"$LINKAGES" | pin-weak -o out.ll.zst 2>/dev/null
  zstdcat out.ll.zst | diff expected -
}

@test "bad input is an error, and the old output stays" {
  echo old >out
  write bad.ll 'define void @f() {\n  ret i32 1\n}'
  fails 1 'bad.ll:2: bad LLVM IR' pin-weak bad.ll -o out
  opt <"$LINKAGES" | head -c 900 >cut.bc
  fails 1 'cut.bc: bad LLVM IR' pin-weak cut.bc -o out
  fails 1 'found nothing' pin-weak /dev/null -o out
  fails 1 'expected the records of weak-audit' pin-weak --only <(echo '{"kind":"symbol"}') "$LINKAGES" -o out
  fails 1 'jsonl, found other text' pin-weak --only <(echo 'f  a.cpp:3') "$LINKAGES" -o out
  prints old <out
}

# run_with COMMAND...: passes each instrumented module through it, links, and prints the profile.
run_with() {
  for module in lax strict; do
    "$@" <$module.bc | opt -passes=ctx-instr-lower -profile-context-root=serve |
      clang++ -O2 -mllvm -inlinehint-threshold=5000 -x ir -c - -o $module.o
  done
  clang++ driver.o lax.o strict.o "$(clang -print-resource-dir)/lib/linux/libclang_rt.ctx_profile-$(uname -m).a" -o app
  ./app
}

@test "on a real build, variants give a conflict, weak-audit names it, and pin-weak ends it" {
  shop=$DATA/ctxprof/shop.cpp
  clang++ -I"$(llvm-config --includedir)" -c "$DATA/ctxprof/driver.cpp"
  early=$(clang++ -O2 -mllvm -profile-context-root=serve -mllvm -print-pipeline-passes -c "$shop" -o /dev/null)
  front_end "$shop" -g0 -o - | opt -passes="${early%%,ctx-instr-gen*},ctx-instr-gen,assign-guid" -o lax.bc
  front_end "$shop" -g0 -DSTRICT -o - | opt -passes="${early%%,ctx-instr-gen*},ctx-instr-gen,assign-guid" -o strict.bc
  symbols lax.bc strict.bc >modules 2>/dev/null

  run_with cat | warns 'has a conflict' ingest >unpinned
  fails 3 '1 GUID with different numbers of counters' merge --on-conflict fail unpinned
  weak-audit modules unpinned >report
  grep -Fx 'branches(int)' report
  grep -F 'Conflict in the profile: 2 counters, entered 10 times, as variant 1' report

  weak-audit --format jsonl modules -o variants
  pin-weak --only variants lax.bc 2>warnings | symbols 2>/dev/null | jq -r 'select(.body.inlinable == false).function' | prints _Z8branchesi
  [ ! -s warnings ]
  run_with pin-weak --only variants | ingest | emit --format ctxprof --on-conflict fail -o pinned
  clang++ -O2 -flto=thin -Werror -mllvm -use-ctx-profile=pinned -c "$shop"
  opt -disable-output -passes='print<ctx-prof-analysis>' -use-ctx-profile=pinned -ctx-profile-printer-level=yaml lax.bc 2>&1 |
    grep -F 'Counters:        [ 10 ]'
}
