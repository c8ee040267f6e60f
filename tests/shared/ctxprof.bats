#!/usr/bin/env bats
# Contextual profiles of the real runtime, and the modules that they come from.

load ../cli/helper

CASES=$SHARED/ctxprof
REAL=$CASES/real

@test "each profile survives, and two runs merge into the run of both" {
  for name in real/{run10,run5,swapped10}; do
    ingest "$CASES/$name.ctxprof" | emit --format ctxprof-yaml | diff - "$CASES/$name.yaml"
  done
  for name in synthetic/{left,right,conflict}; do
    ingest "$CASES/$name.yaml" | emit --format ctxprof-yaml | diff - "$CASES/$name.canonical.yaml"
  done
  ingest "$REAL/run10.ctxprof" "$REAL/run5.yaml" | merge --on-conflict fail | emit --format ctxprof -o sum
  llvm-ctxprof-util toYAML --input=sum --output=- | diff - "$REAL/run10_and_5.yaml"
  clang++ -O2 -flto=thin -Werror -mllvm -use-ctx-profile=sum -c "$REAL/serve.cpp"
}

@test "weak-audit finds the five functions, and ties the conflict to its modules" {
  symbols "$REAL"/*.front.ll 2>/dev/null | weak-audit --format jsonl | jq -r '[.function, .differs[0]] | join(" ")' |
    prints '_Z3feei body\n_Z4tinyi control-flow\n_Z5pricei control-flow\n_Z6tracedi calls\npolicy control-flow'
  for stage in instr lowered; do
    weak-audit --format jsonl <(symbols "$REAL"/*."$stage".ll) <(ingest "$REAL/unpinned10.ctxprof") |
      jq -c 'select(.conflict != []) | [.function, [.variants[].body.counters], [.conflict[].counters]]' |
      prints '["_Z5pricei",[4,2],[2,4]]'
  done
}

@test "demangle names every GUID, local functions too" {
  ingest "$REAL/run10.ctxprof" | demangle --names <(symbols "$REAL"/*.front.ll) |
    jq -r '.. | objects | select(.guid) | [.function, .guid] | @tsv' | sort -u >named
  cut -f2,4 "$REAL/functions.tsv" | sort -u | comm -23 named - | cmp - /dev/null
  grep -c _ZL5locali named | prints 2
}

@test "pin-weak gives the upstream pass's result" {
  pin-weak <"$CASES/pin-weak/linkages.ll" | diff - "$CASES/pin-weak/linkages.expected.ll"
}

@test "GoogleTest, compiled alike, differs only in the unwinding that weak-audit's page explains" {
  sources=/usr/src/googletest
  for file in googletest/src/gtest{,-port,-typed-test}.cc googlemock/src/gmock-{matchers,cardinalities}.cc; do
    front_end -I$sources/google{test,mock}/include -I$sources/googletest "$sources/$file"
  done
  symbols . | weak-audit --format jsonl | demangle --style short | jq -r '[(.demangled | test("::_M_construct<")), .differs[]] | @tsv' |
    sort -u | prints 'true\tunwinding'
}
