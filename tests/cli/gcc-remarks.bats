#!/usr/bin/env bats
# The optimization records of GCC, checked against what it prints with -fopt-info.

load helper

record() {
  gcc -O3 -c loops.c -fsave-optimization-record "$@"
}

# The lines of -fopt-info for a stream, less inlining chains and the numbers of nodes.
as_opt_info() {
  jq -r 'select(.line and .name != "Note" and .name != "Detail") |
    "\(.file):\(.line):\(.column): \(if .type == "passed" then "optimized" else "missed" end): \(.message)"' |
    sed 's/ (in .*, inlined into .*//' | sort -u
}

@test "verdicts and reasons are those of -fopt-info" {
  cp "$DATA/remarks/loops.c" .
  record -fopt-info-vec-inline-optimized-missed=info
  sed -E 's,/[0-9]+,,g; s/:  +/: /' info | sort -u >expected
  grep -q "couldn't vectorize loop" expected
  grep -q 'loop versioned' expected
  ingest . | jq -c 'select(.pass | test("vect|slp|inline"))' | as_opt_info | diff expected -
}

@test "a loop has its reason, its function and its inlining chain" {
  cp "$DATA/remarks/loops.c" .
  record
  ingest . >stream
  jq -c 'select(.name == "NotVectorized" and .line == 13) | [.type, .function, [.reasons[].line]]' stream |
    prints '["missed","work",[13]]'
  jq -r 'select(.name == "Vectorized") | .message' stream | grep -F '(in sum, inlined into work at loops.c:12:'
  jq -c 'select(.name == "NotInlined") | [.function, (.args[] | select(.function) | .key, .function)]' stream |
    prints '["work","Caller","work","Callee","far"]'
  jq -s 'any(.hotness)' stream | prints false
  zcat ./*.gz | ingest | cmp - stream
  zcat ./*.gz | jq -S . | ingest | cmp - stream
  cat ./*.gz ./*.gz | ingest | sort | cmp - <(sort stream stream)
}

@test "a pass over the whole unit gets the symbol of a C++ function" {
  write a.cpp 'int far(int);\nnamespace n {\nint f(int* p, int n) { while (n--) *p += far(n); return 0; }\n}'
  g++ -O3 -c a.cpp -fsave-optimization-record
  ingest . | jq -r 'select(.name == "NotInlined") | .function' | prints _ZN1n1fEPii
}

@test "counts from a profile are hotness" {
  cp "$DATA/remarks/loops.c" .
  write main.c 'int work(int*, int), p[1000];\nint far(int x) { return x; }\nint main(void) { return work(p, 1000); }'
  gcc -O3 -c loops.c -fprofile-generate
  gcc main.c loops.o -fprofile-generate
  ./a.out
  record -fprofile-use
  ingest . 2>warnings | jq 'select(.name == "NotVectorized" and .line == 13) | .hotness' | prints 1000
  cmp warnings /dev/null
}

@test "a comment is no difference, and notes stay out of the text" {
  cp "$DATA/remarks/loops.c" .
  record
  ingest . >old
  sed -i '1i // A comment.' loops.c
  record
  ingest . | compare old - | cmp - /dev/null
  sed -i 's/total += square(p.i.)/total += far(square(p[i]))/' loops.c
  record
  ingest ./*.gz >new
  fails 3 'new missed' compare old new --fail-on-regression --format text -o text
  grep -F "+ loops.c:8:21: missed vect: couldn't vectorize loop" text
  run ! grep -F 'Analyzing loop' text
}

@test "a bad record is refused with its place" {
  cp "$DATA/remarks/loops.c" .
  record
  zcat ./*.gz >whole
  head -c -200 whole >part
  fails 1 "part, byte $(wc -c <part): GCC's optimization record is cut short" ingest part
  warns 'cut short' ingest --keep-going part | grep -c Vectorized
  sed 's/"format": "1"/"format": "2"/' whole >later
  fails 1 "expected format 1 of GCC's optimization record, found '2'" ingest later
  { echo '[{"format":"1"},[],'; yes '[{"children":' | head -1000; } >deep || true
  fails 1 'nested deeper than the limit of 256 levels' ingest deep
  fails 1 "found GCC's optimization record; pipe it through ingest" summary ./*.gz
}
