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

@test "a removed remark moves with its own function" {
  remarks_of 'void far(int), near(int);\nvoid f(int n) {\n  far(n);\n}\nvoid g(int n) {\n  near(n);\n  far(n);\n}' >old
  remarks_of 'void far(int);\nvoid f(int n) {\n\n  far(n);\n}\n\n\nvoid g(int n) {\n  ;\n  far(n);\n}' >new
  compare old new | jq -c 'select(.pass == "inline") | [.change, .line]' | prints '["removed",9]'
}

@test "a place in a message, and a lambda that is renumbered, are no difference" {
  echo '{"kind":"remark","type":"passed","function":"f","args":[{"key":"At","value":"a.c:3:1","file":"a.c","line":3,"column":1}]}' >old
  sed s/3/5/g old >new
  compare old new | cmp - /dev/null
  echo '{"kind":"remark","type":"passed","function":"f","message":"at ap<(lambda at a.cpp:3:20)>"}' >old
  sed s/3/5/g old >new
  compare old new | cmp - /dev/null
  for linkage in '' inline; do
    remarks_of "void far(int);\n$linkage void f() {\n  [] { far(1); }();\n}\nauto* kept = f;" >old
    remarks_of "void far(int);\n$linkage void f() {\n  [] {}();\n  [] { far(1); }();\n}\nauto* kept = f;" >new
    compare --fail-on-regression old new -o changes
  done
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

@test "samples are compared by share, and the overlap by count is llvm-profdata's" {
  write old 'f:60:1\n 1: 60\ng:40:1\n 1: 30\n 2: i:10\n  1: 10'
  write new 'f:40:1\n 1: 40\ng:100:1\n 1: 60\n 3: i:40\n  1: 40\nh:60:1\n 1: 60'
  compare <(ingest old) <(ingest new) >found
  jq -c '[.overlap // .function, .old, .new, .gain]' found | prints '[50,100,200,null]\n["h",0,60,30]\n["g",40,100,10]\n["f",60,40,-40]'
  llvm-profdata overlap --sample old new | grep -F "sample overlap: $(jq -r '.count_overlap // empty' found)"
  compare --format text --top 1 <(ingest old) <(ingest new) | tail -2 | prints ' +30.000    0.0%   30.0%  h\n -40.000   60.0%   20.0%  f'
  compare <(ingest old) <(merge old old) | jq -c '[.overlap, .count_overlap]' | prints '[100,50]'
}
