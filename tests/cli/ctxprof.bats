#!/usr/bin/env bats
# Contextual profiles through ingest, merge and emit.

load helper

ALL=$DATA/ctxprof/all.yaml

canonical() {
  llvm-ctxprof-util fromYAML --input="$1" --output=canonical.ctxprof
  llvm-ctxprof-util toYAML --input=canonical.ctxprof --output=-
}

# root COUNTERS: a profile whose root calls GUID 77, which has those counters and calls 5.
root() {
  echo "Contexts: [{Guid: 1, TotalRootEntryCount: 1, Counters: [1], Callsites: [[{Guid: 77, Counters: [$1], Callsites: [[{Guid: 5, Counters: [1]}]]}]]}]"
}

@test "every part survives, from YAML and from the bitstream" {
  canonical "$ALL" >expected
  ingest "$ALL" | cmp - <(ingest canonical.ctxprof)
  ingest "$ALL" | emit --format ctxprof-yaml | diff expected -
  ingest expected | emit --format ctxprof -o ours
  llvm-ctxprof-util toYAML --input=ours --output=- | diff expected -
}

@test "a context that was never entered is kept" {
  root 0,3 | ingest | emit --format ctxprof | ingest | jq -c '.callees[].counters' | prints '[0,3]\n[1]'
}

@test "merge weighs and saturates, in any order and grouping" {
  ingest "$ALL" >a
  root 1 | ingest >b
  warns 'overflowed' merge --weighted-input=3,a b >sum
  grep -F '"counters":[18446744073709551615,27021597764222979]' sum
  jq -c 'select(.guid == "1") | [.root_entries, .counters]' sum | prints '[37,[31]]'
  merge -j3 b <(tac a) <(merge a a | intern) 2>/dev/null | cmp - sum
  canonical "$ALL" >/dev/null
  cat canonical.ctxprof canonical.ctxprof | ingest | cmp - <(cat a a)
}

@test "two shapes are reported and never added, and a native profile has one" {
  root 5,2 | ingest >two
  root 4,1,1 | ingest >three
  warns 'GUID 77 has a conflict: 2 counters (5 entries, two:1) against 3 counters (4 entries, three:1)' merge two three |
    jq -c '[.callees[].counters]' | prints '[[5,2],[1],[4,1,1],[1]]'
  kept() { emit --format ctxprof "$@" | ingest | jq -c '[.callees[].counters]'; }
  warns 'set aside are 2 contexts with 5 entries' kept three two | prints '[[5,2],[1]]'
  kept --on-conflict first three two | prints '[[4,1,1],[1]]'
  fails 3 '1 GUID with different numbers of counters' merge --on-conflict fail two three -o out
  fails 3 '1 GUID with different' emit --format ctxprof --on-conflict fail two three -o out
  [ ! -e out ]
  (root 1 && echo 'FlatProfiles: [{Guid: 77, Counters: [9, 9]}]') >both.yaml
  warns '2 counters (9 entries, both.yaml)' ingest both.yaml
}

@test "a tree thousands of levels deep passes through jq and back" {
  jq -cn '{kind: "ctxprof", guid: "1", root_entries: 1, counters: [1],
    callees: [range(20000) | {parent: (. - 1), callsite: 1, guid: "2", counters: [. + 1]}]}' | merge >deep
  emit --format ctxprof deep | ingest | jq -c . | merge | cmp - deep
  jq -c '.callees |= .[:2000]' deep | merge >shallower
  emit --format ctxprof-yaml shallower | ingest | cmp - shallower
  jq -c '.callees = [range(30001) | {parent: (. - 1), callsite: 0, guid: "2", counters: [1]}]' deep >deeper
  fails 1 'deeper:1: the tree is deeper than the limit of 30000 levels' merge deeper
}

@test "a tree too large for one record goes on in the next" {
  awk 'BEGIN { printf "{\"kind\":\"ctxprof\",\"guid\":\"1\",\"root_entries\":7,\"counters\":[7],\"callees\":[{\"parent\":-1,\"callsite\":0,\"guid\":\"2\",\"counters\":[3]}"
    for (i = 0; i < 100001; i++) printf ",{\"parent\":0,\"callsite\":%d,\"guid\":\"3\",\"counters\":[1]}", i
    print "]}" }' >wide
  merge wide >parts
  jq -c '[.root_entries, .callees[0].counters, (.callees | length)]' parts | prints '[7,[3],100000]\n[0,[0],3]'
  emit --format ctxprof wide | cmp - <(emit --format ctxprof parts)
}

@test "a local function is named, and keeps its GUID" {
  echo 'static int local(void) { return 1; } int f(void) { return local(); }' >a.c
  clang -c -emit-llvm a.c
  symbols a.bc >names 2>/dev/null
  guid=$(jq -r 'select(.function == "local").guid' names)
  echo "FlatProfiles: [{Guid: $guid, Counters: [1]}, {Guid: 77, Counters: [1]}]" | ingest >stream
  for list in names <(echo 'a.c;local'); do
    demangle --names "$list" stream | merge >named
    jq -r .function named | prints 'null\nlocal'
    emit --format ctxprof named | cmp - <(emit --format ctxprof stream)
  done
}

@test "damage is an error" {
  ingest "$ALL" | emit --format ctxprof -o whole
  head -c -4 whole >stump
  fails 1 'stump, byte' ingest stump
  sed 's/\[10\]/[]/' "$ALL" >empty.yaml
  fails 1 'empty.yaml:3: expected at least one counter' ingest empty.yaml
  sed 's/Callsites/Contexts/' "$ALL" >key.yaml
  fails 1 "unknown key 'Contexts'" ingest key.yaml
  fails 1 'no contextual counters; --allow-empty' emit --format ctxprof-yaml /dev/null
  emit --format ctxprof-yaml --allow-empty /dev/null | ingest | cmp - /dev/null
}
