#!/usr/bin/env bats
# What can be seen without a browser. tests/browser has the rest.

load helper

@test "each source gets a page of its own inside the site" {
  ingest "$DATA/remarks/6-page-names" >stream
  echo '{"kind":"remark","type":"missed","function":"f","file":"../../out/..","line":1}' >>stream
  render stream -s "$DATA/remarks/6-page-names" -o out
  find out/files -type f | wc -l | prints 5
  find . -maxdepth 1 | sort | prints '.\n./out\n./stream'
}

@test "a source's lines end as they do for clang" {
  echo '{"kind":"remark","type":"missed","function":"f","file":"a.c","line":3}' >stream
  printf 'one\n\nthree\n' >a.c
  render stream -o expected
  for text in 'one\r\n\r\nthree\r\n' 'one\r\rthree'; do
    printf %b "$text" >a.c
    render stream -o out
    diff -r expected out
  done
}

@test "grep finds a name in the data" {
  ingest "$DATA/remarks/8-link-time" | render -o out
  grep -rl 'slow(int)' out/data | sort | prints 'out/data/catalog.js\nout/data/names-0.js'
}

@test "order, duplicates, interning and -j change nothing" {
  ingest "$DATA/remarks/"[1-8]* >stream
  render stream -j1 -o one --demangler 'sed s/^/X/'
  tac stream stream | intern | render -j4 -o four --demangler 'sed s/^/X/'
  diff -r one four
  grep -F '"X_Z4neari"' one/data/names-0.js
}

@test "a stream's own readable names are used" {
  ingest "$DATA/remarks/7-duplicates" | demangle --demangler 'sed s/^/Y/' | render -o out
  grep -F '"Y_Z4neari"' out/data/names-0.js
}

@test "sources are found through -s and prefix maps, or reported" {
  mkdir -p first second/lib
  echo 'int found_me;' >second/lib/a.c
  echo '{"kind":"remark","type":"missed","function":"f","file":"/ci/job/lib/a.c","line":1}' >stream
  warns '/ci/job/lib/a.c: source not found' render stream -s second
  render stream -s first -s second --prefix-map /ci=nowhere --prefix-map /ci/job/=. --prefix-map /ci/jo=nowhere
  grep -q found_me html/files/a.c-*
  fails 1 'third: expected a directory' render stream -s third
}

@test "the paths of a Windows build find their sources" {
  mkdir src
  echo 'int found_me;' >src/a.c
  jq -nc '"C:\\work\\src\\a.c", ".\\src\\a.c" | {kind: "remark", type: "missed", function: "f", file: ., line: 1}' >stream
  render stream --prefix-map "C:\\work=$PWD"
  grep -c found_me html/files/* | prints 1
}

@test "line heat is given as records, for each function that has the line" {
  write profile 'f:99:1\n 1: 5\n 65526: 8\n 2: g:90\n  1: 90\ng:7:1\n 1: 7'
  jq -nc '{function: "f", line: 10}, {function: "g", line: 20} | {kind: "symbol", file: "a.c"} + .' >symbols
  ingest profile symbols | render --format jsonl | jq -r '"\(.kind) \(.function) \(.file):\(.line) \(.count) \(.unit)"' |
    prints 'line-heat f a.c:11 5 samples\nline-heat f a.c:12 90 samples\nline-heat f a.c:21 90 samples\nline-heat g a.c:21 7 samples'
  [ ! -e html ]
  warns 'no line has heat' render --format jsonl symbols
  ingest profile symbols >stream
  warns 'a.c: source not found' render stream
}

@test "the mark of estimated calls is not drawn as a callee" {
  write profile 'use:900:90\n 1: 90 fast:60 slow:30'
  ingest profile | render -o expected
  ingest profile | jq -c '.lines[0].estimated_calls = 60' | render -o out
  diff -r expected out
}

@test "every kind gives the same site in any order" {
  cat "$DATA"/streams/1{,-instr}.jsonl >stream
  render stream -o one
  tac stream | render -o other
  diff -r one other
}

@test "a bad input leaves the old site, and a good one leaves no old page" {
  ingest "$DATA/remarks/1-six-kinds" | render -o out
  cp -r out before
  ingest "$DATA/remarks/9-cut-short" >stream || true
  fails 1 'an earlier filter failed' render stream -o out
  diff -r before out
  ingest "$DATA/remarks/7-duplicates" | render -o out
  find out/files -type f | sed 's/-[0-9a-f]*.html//' | prints out/files/both.h
}

@test "opt-viewer takes that tool's flags, and its filter keeps a loop's reasons" {
  "$ROOT/scripts/opt-viewer" -n -j 2 -s "$DATA/remarks/1-six-kinds" --output-dir out --no-highlight \
    --max-hottest-remarks-on-index 5 --demangler 'c++filt -n' --filter loop-vectorize "$DATA/remarks/"[17]*
  grep -q 'unsafe dependent memory' out/data/remarks-0.js
  run ! grep -rq near out/data
  fails 1 'missing: cannot open' "$ROOT/scripts/opt-viewer" missing
}
