#!/usr/bin/env bats

load helper

@test "--expand gives back the stream, and interning twice changes nothing" {
  ingest "$DATA/sample/lines.prof" | demangle >plain
  intern plain >interned
  grep -c _Z5parsePKc interned | prints 1
  intern --expand interned | cmp - plain
  intern interned | cmp - interned
}

@test "every filter reads interned streams, also joined ones" {
  ingest "$DATA/sample/lines.prof" >a
  ingest "$DATA/fleet" >b
  cat a b >plain
  cat <(intern a) <(intern b) >joined
  for filter in ingest merge demangle 'emit --format text'; do
    $filter joined | cmp - <($filter plain)
  done
}

@test "grep on an interned stream is explained" {
  ingest "$DATA/sample/lines.prof" | intern | grep '"sample"' >picked
  fails 1 'picked:1: string 0 is used but not defined; grep' merge picked
}

@test "a native file is sent to ingest" {
  fails 1 'pipe it through ingest' intern "$DATA/sample/lines.prof"
}
