#!/usr/bin/env bats
# hint-report against what clang 22 printed.

load ../cli/helper

# The options that a name such as m80-c60-keep stands for.
options_of() {
  sed -E 's/-/ /g; s/\bm([0-9])/--cold-threshold=\1/; s/\bc([0-9])/--callsite-threshold=\1/
    s/\bd([0-9])/--cold-density=\1/; s/keep/--keep-not-cold/; s/hot/--hot-hints/' <<<"$1"
}

# predicts DIRECTORY OPTION...: the lines of each file there follow from the stream.
predicts() {
  local expected
  for expected in "$1"/*.txt; do
    read -ra options < <(options_of "$(basename "$expected" .txt)")
    hint-report --format llvm --cold-lifetime 1 "${options[@]}" "${@:2}" stream | sort -u | diff - <(sort -u "$expected")
  done
}

# each_form CASE COMMAND...: runs the command on the stream of each of the case's files, and of ours.
each_form() {
  local case=$SHARED/memprof/$1
  local files=("$case"/app.memprofdata "$case"/*.yaml ours ours.yaml)
  if [ -e "$case/app.zst" ]; then
    zstd -qd "$case/app.zst" -o app
    files+=("$case/app.memprofraw")
  fi
  ingest "$case/app.memprofdata" | emit --format memprof -o ours
  ingest "$case/app.memprofdata" | emit --format memprof-yaml -o ours.yaml
  for file in "${files[@]}"; do
    ingest --binary app "$file" >stream
    "${@:2}"
  done
}

@test "basic: the profile alone gives every line" {
  each_form basic predicts "$SHARED/memprof/basic/expected/O2"
}

@test "edge: every corner case, by leaf" {
  each_form edge predicts "$SHARED/memprof/edge/expected/noinline" --group-by leaf
}

@test "inlined: one compile's log serves every threshold" {
  expected=$SHARED/memprof/inlined/expected
  each_form inlined predicts "$expected/O2-match" --sites "$expected/O2-sites.txt"
  predicts "$expected/noinline" --sites "$expected/noinline-sites.txt"
}

@test "clang compiles the same code from our profile as from llvm-profdata's" {
  case=$SHARED/memprof/inlined
  zstd -qd "$case/app.zst" -o app
  ingest --binary app "$case/app.memprofraw" | emit --format memprof -o ours
  hinted() {
    clang++ -O2 -gmlt -fdebug-info-for-profiling -mllvm -memprof-ave-lifetime-cold-threshold=1 \
      -fmemory-profile-use="$1" -S -emit-llvm "$case/main.cpp" -o -
  }
  hinted ours >ours.ll
  grep -q '!callsite' ours.ll
  hinted "$case/app.memprofdata" | diff ours.ll -
}
