#!/usr/bin/env bats
# match on real library upgrades, judged by what LLVM's loader makes of the result.

load ../cli/helper

# scores PAIR PROFILE BUILD LEAST LEAST_WITH_CONTEXT
scores() {
  local pair=$SHARED/drift/$1
  ingest "$pair/$2.prof.zst" | match --symbols <(symbols "$pair/new.$3.zst") | emit --format text -o repaired
  python3 "$SHARED/drift/score-drift" "$pair" repaired | tail -2 | grep -o '[0-9.]*$' | tee /dev/stderr |
    jq -se ".[1] >= $4 and .[0] >= $5"
}

@test "stale profiles score well above LLVM's salvage" {
  scores fmt old bc 0.45 0.35
  scores rapidjson old bc 0.68 0.60
  scores rapidjson-probe old bc 0.73 0.66
}

@test "fresh profiles come to no harm" {
  for pair in fmt rapidjson rapidjson-probe; do
    scores "$pair" new bc 0.99 0.99
    scores "$pair" new elf 0.99 0.99
  done
}

@test "no line of a fresh flow-sensitive profile is lost or folded" {
  local flags=(-gdwarf-4 -fno-pie -w -mllvm -enable-fs-discriminator "$ROOT/tests/data/drift/sorting.cpp")
  compile "${flags[@]}" -no-pie -o app
  python3 "$SHARED/drift/callgrind-to-profile" fresh.prof app
  ingest --profile-isfs fresh.prof | merge >fresh
  jq -se '[.. | .discriminator? // 0] | max > 255' fresh
  front_end "${flags[@]}" -o app.bc
  local counts='[.. | .lines? // empty | .[].count] | sort'
  for build in app app.bc; do
    match --symbols <(symbols "$build") fresh | jq -sc "$counts" | cmp - <(jq -sc "$counts" fresh)
  done
}
