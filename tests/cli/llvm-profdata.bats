#!/usr/bin/env bats
# scripts/llvm-profdata, the stand-in for build tools.

load helper

# The copy has no merge beside it, so it takes the one that is being tested.
stand_in() {
  mkdir -p tools
  cp "$ROOT/scripts/llvm-profdata" tools
  PATH=$PWD/tools:$PATH llvm-profdata "$@"
}

@test "merge takes the spellings of build tools, and writes what LLVM's tool writes" {
  cp "$DATA/instr/coverage-v10.profraw" a.profraw
  cp "$DATA/sample/lines.prof" samples
  write list 'a.profraw\n3,a.profraw'
  write arguments '-sparse a.profraw'
  while read -ra words; do
    llvm-profdata merge "${words[@]//OUT/theirs}"
    PROFPIPE_INDEXED_VERSION=13 stand_in merge "${words[@]//OUT/ours}"
    cmp ours theirs
  done <<'END'
-sparse -f list -o OUT
-output=OUT a.profraw a.profraw
@arguments --output OUT
--sparse=true -weighted-input=5,a.profraw -j 1 -failure-mode=all -o=OUT
-instr -text -input-files=list -o OUT
--sample --text samples -o OUT
-sample -extbinary samples -o OUT
END
}

@test "the profile is in a version that the compiler of the runs reads" {
  stand_in merge "$DATA/instr/coverage-v8.profraw" -o out
  llvm-profdata-14 show out
  stand_in merge "$DATA/instr/ir-a.profraw" -o out
  llvm-profdata-19 show out
  PROFPIPE_INDEXED_VERSION=13 stand_in merge "$DATA/instr/ir-a.profraw" -o out
  fails 1 unsupported llvm-profdata-19 show out
}

@test "without inputs it fails, and does not wait" {
  fails 1 'no instrumentation counters' stand_in merge -o out </dev/zero
}

@test "other subcommands go to LLVM's tool" {
  stand_in show "$DATA/instr/ir-a.profraw" | diff - <(llvm-profdata show "$DATA/instr/ir-a.profraw")
  write other '#!/bin/sh\necho "other $*"'
  chmod +x other
  PROFPIPE_LLVM_PROFDATA=./other stand_in order a | prints 'other order a'
}
