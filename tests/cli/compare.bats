#!/usr/bin/env bats

load helper

# remarks_of TEXT: the stream for that source.
remarks_of() {
  write a.cpp "$1"
  compile -c a.cpp -fsave-optimization-record
  ingest a.opt.yaml
}

PROGRAM='void far(int);\nstatic int twice(int n) { return 2 * n; }\nvoid f(int n) {\n  far(twice(n));\n'

@test "comments that shift lines are no difference" {
  remarks_of "$PROGRAM}" >old
  remarks_of "// a\n${PROGRAM/\{\\n/\{\\n// b\\n}}" >new
  run ! cmp -s old new
  compare --fail-on-regression old new | cmp - /dev/null
}

@test "of two alike remarks, the new one is found although the old one moved" {
  remarks_of "$PROGRAM}" >old
  remarks_of "// a\n$PROGRAM  far(1);\n}" >new
  compare old new | jq -c 'select(.pass == "inline") | [.change, .name, .line]' | prints '["added","NoDefinition",6]'
  compare new old | jq -c 'select(.pass == "inline") | [.change, .name]' | prints '["removed","NoDefinition"]'
  fails 3 'new missed optimization' compare --fail-on-regression old new -o changes
  grep -q NoDefinition changes
}

@test "another cost is a difference but no regression" {
  write old '{"kind":"remark","type":"missed","function":"f","args":[{"key":"Cost","value":"300"}]}'
  sed s/300/310/ old >new
  compare --fail-on-regression old new | jq -r .change | sort | prints 'added\nremoved'
}

@test "it takes two streams" {
  fails 2 'expected two streams' compare one
  fails 1 'pipe it through ingest' compare "$DATA"/remarks/7-duplicates/{a,b}.opt.yaml
}
