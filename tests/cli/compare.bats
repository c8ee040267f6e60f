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

@test "two checkouts that differ in comments do not differ" {
  mkdir -p {old,ci/new}/src
  write old/src/a.cpp "#include <algorithm>\n$PROGRAM  std::for_each(&n, &n + n, [](int i) { far(i); });\n}"
  sed '1i // a' old/src/a.cpp >ci/new/src/a.cpp
  for tree in old ci/new; do compile -c "$PWD/$tree/src/a.cpp" -o "$tree/a.o" -fsave-optimization-record; done
  compare --fail-on-regression <(ingest old) <(ingest ci) 2>&1 | cmp - /dev/null
  ingest ci | sed 's/a\.cpp/b.cpp/g' >renamed
  fails 3 'new missed' compare <(ingest old) renamed --fail-on-regression
  compare <(ingest old) renamed --prefix-map old/src/a.cpp=ci/new/src/b.cpp --fail-on-regression -o changes
  warns '/dev/null has no remarks' compare renamed /dev/null --fail-on-regression
}

@test "two loops that swap outcomes are a regression, with the diff and without" {
  loops='int far(int);\nvoid f(int* p, int* q, int n) {\n  for (int i = 0; i < n; ++i)\n    p[i] = ONE;\n  for (int i = 0; i < n; ++i)\n    q[i] = TWO;\n}'
  loops=${loops/ONE/i}
  remarks_of "${loops/TWO/far(i)}" >old
  cp a.cpp before.cpp
  loops=${loops/= i;/= far(i);}
  remarks_of "// a\n${loops/TWO/i}" >new
  diff -u --label a/a.cpp --label b/a.cpp before.cpp a.cpp >changes.diff || true
  for diff in '' changes.diff; do
    fails 3 'new missed' compare old new --fail-on-regression --diff "$diff" -o found
    jq -r 'select(.pass == "loop-vectorize" and .type != "analysis") | "\(.line) \(.change) \(.type)"' found |
      prints '4 removed passed\n4 added missed\n6 removed missed\n6 added passed'
    jq -r 'select(.name == "CantVectorizeLibcall" and .change == "added") | .line' found | prints 5
  done
}

@test "a removed remark links to the callee's new line" {
  remarks_of "$PROGRAM}" >old
  cp a.cpp before.cpp
  remarks_of "${PROGRAM/static/\\n\\n\\n\\n\\n\\n\\n\\n\\n\\n__attribute__((noinline)) static}}" >new
  diff -U0 --label a/a.cpp --label b/a.cpp before.cpp a.cpp >changes.diff || true
  for diff in '' changes.diff; do
    compare old new --diff "$diff" |
      jq -c 'select(.pass == "inline" and .change == "removed") | [.line, (.args[] | select(.key == "Callee").line)]' |
      prints '[14,12]'
  done
  warns '--bookkeeping would show' compare old new --format text >shown
  run ! grep asm-printer shown
  compare old new --format text --bookkeeping | grep -c asm-printer
}

@test "missed bookkeeping fails the check only on request" {
  write new '{"kind":"remark","type":"missed","pass":"annotation-remarks","function":"f"}'
  compare /dev/null new --fail-on-regression | jq -r .change | prints added
  fails 3 '1 new missed' compare /dev/null new --fail-on-regression --bookkeeping
}

@test "Rust's hashes are not identity" {
  printf '%s %s\n' _ZN4demo4walk17h{1a2b3c4d5e6f7081,90f1e2d3c4b5a697}E _RNvCs{4MB9iejMciO,fuTbDup2CP5}_4demo4walk >pairs
  while read -r one two; do
    for name in "$one" "$two"; do
      echo "{\"kind\":\"remark\",\"type\":\"missed\",\"function\":\"$name\",\"args\":[{\"key\":\"Callee\",\"function\":\"$name\"}]}" >"$name"
      printf 'main:9:1\n 1: %s:4\n  1: 4\n%s:5:1\n 1: 5\n' "$name" "$name" | ingest >>"$name"
      printf ':ir\n%s\n7\n2\n30\n10\n' "$name" | ingest >>"$name"
    done
    warns "is not llvm-profdata's" compare --fail-on-regression "$one" "$two" | jq -c '[.kind, .overlap]' | sort |
      prints '["instr-overlap",100]\n["sample-overlap",100]'
  done <pairs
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
