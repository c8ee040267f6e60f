#!/usr/bin/env bats
# A small file of every format, cut at every byte.

load ../cli/helper

cut_up() {
  python3 "$BATS_TEST_DIRNAME/cut_at_every_byte.py" "$@"
}

@test "binary sample profiles" {
  for option in --extbinary --binary --compress-all-sections; do
    merge --sample $option "$DATA/fleet/a.prof" -o profile
    cut_up profile binary merge
  done
  for version in default 1 2 3; do
    python3 "$DATA/sample/gcc_profile.py" $version >profile
    cut_up profile binary ingest
  done
}

@test "raw and indexed instrumented profiles" {
  for name in coverage-v8 vtables-v11 mcdc-a; do cut_up "$DATA/instr/$name.profraw" binary merge; done
  merge --instr "$DATA"/instr/{vtables,temporal}-a.profraw -o indexed
  cut_up indexed binary ingest
}

@test "instrumented text gives what llvm-profdata makes of the same prefix" {
  write profile ':ir\nf\n1\n2\n10\n20\n1\n0\n1\n2\nf:7\n** External Symbol **:5\n\ng\n2\n1\n5'
  # shellcheck disable=SC2016
  ORACLE='llvm-profdata merge --text "$1"' cut_up profile lines merge --instr --text --allow-empty
}

@test "sample text gives what llvm-profdata makes of the same prefix" {
  write profile 'f:90:1\n 1: 20 g:10\n 2.1: h:70\n  1: 70'
  # shellcheck disable=SC2016
  ORACLE='sed "s/ *$//" "$1" | llvm-profdata merge --sample --text -' cut_up profile lines merge --text
}

@test "streams, interned and compressed" {
  ingest "$DATA/sample/vtables.prof" "$DATA/ctxprof/all.yaml" >plain
  cut_up plain records intern --expand
  intern plain -o interned
  cut_up interned records ingest
  intern plain -o compressed.zst
  cut_up compressed.zst binary ingest
}

@test "perf recordings" {
  local command=(ingest --skip-symbolization)
  cut_up "$DATA/perf/short.data" binary "${command[@]}"
  cut_up "$DATA/perf/short-zstd.data" binary "${command[@]}"
  # Neither a pipe nor text marks its end, so a stump may be a shorter recording.
  cut_up "$DATA/perf/short-pipe.data" counts "${command[@]}"
  cut_up "$DATA/perf/short-branches.script" any "${command[@]}"
}

@test "remarks" {
  cut_up "$DATA/remarks/9-cut-short/whole.opt.yaml" records ingest
  llvm-remarkutil yaml2bitstream "$DATA/remarks/9-cut-short/whole.opt.yaml" -o bitstream
  cut_up bitstream binary ingest
  gcc -O2 -c "$DATA/remarks/loops.c" -fsave-optimization-record
  zcat ./*.opt-record.json.gz | jq -cj '.[1] = [] | .[2] |= .[:2]' >gcc
  cut_up gcc binary ingest
  gzip -c gcc >gcc.gz
  cut_up gcc.gz binary ingest
}

@test "MemProf profiles" {
  for version in 2 3 4; do
    llvm-profdata merge "$DATA/memprof/site.yaml" --memprof-version=$version -o indexed
    cut_up indexed binary ingest
  done
  # shellcheck disable=SC2016
  ORACLE='grep -q Function "$1" && llvm-profdata merge "$1" -o theirs && ingest theirs | jq -c "del(.frames)"' \
    cut_up "$DATA/memprof/site.yaml" lines bash -o pipefail -c 'ingest "$0" | jq -c "del(.frames)"'
  echo 'int main() { return *new int(); }' >a.cpp
  clang++ -gmlt -fdebug-info-for-profiling -fmemory-profile -no-pie -Wl,--build-id,-z,noseparate-code a.cpp -o app
  MEMPROF_OPTIONS=log_path=stdout ./app >raw
  cut_up raw binary ingest --binary app
}

@test "contextual profiles" {
  ingest "$DATA/ctxprof/all.yaml" | emit --format ctxprof -o bitstream
  cut_up bitstream binary ingest
  write yaml 'Contexts:\n  - Guid: 10\n    TotalRootEntryCount: 12\n    Counters: [10]\n    Callsites:\n      - - Guid: 20\n          Counters: [6]'
  # shellcheck disable=SC2016
  ORACLE='llvm-ctxprof-util fromYAML --input="$1" --output=theirs && ingest theirs' cut_up yaml lines ingest
}

@test "a diff" {
  write a.c '\nvolatile int x, y;\nvoid f(void) {\n  y = 2;\n  x = 1;\n}'
  front_end -x c -std=c11 a.c -o - | symbols >new
  write stale 'f:9:9\n 1: 9'
  ingest stale -o old
  write changes '--- a/a.c\n+++ b/a.c\n@@ -1,4 +1,6 @@\n+\n volatile int x, y;\n void f(void) {\n+  y = 2;\n   x = 1;\n }'
  cut_up changes binary match --symbols new old --diff
}

@test "bitcode, objects and archives" {
  write a.ll 'define weak void @f() { ret void }'
  opt -preserve-bc-uselistorder=false a.ll -o a.bc
  cut_up a.bc binary symbols
  echo 'void f(void) {}' | clang -x c -c - -o a.o
  cut_up a.o binary symbols
  llvm-ar rcS a.a a.o
  cut_up a.a records symbols
}
