#!/usr/bin/env bats
# Streams that a release wrote. Every later one must read them: add files here, and change none.

load helper

# each_stream COMMAND: runs it on each stream, plain and interned, with its number as $2.
each_stream() {
  for plain in "$DATA"/streams/[0-9].jsonl; do
    "$1" "$plain" "${plain%.jsonl}"
    "$1" "${plain%.jsonl}.interned.jsonl" "${plain%.jsonl}"
  done
}

@test "the stored streams have every kind that the manual describes" {
  sed -n 's/^\.Ss \([a-z]\)/\1/p' "$ROOT/man/profpipe-stream.5" | sed 's/, /\n/g' | grep -vx error | sort >described
  cat "$DATA"/streams/*.jsonl | jq -r .kind | sort -u | diff described -
}

@test "they give the native files that they gave" {
  check() {
    intern --expand "$1" | cmp - "$2.jsonl"
    for format in text remarks memprof-yaml ctxprof-yaml; do
      emit --format $format "$1" | diff "$2.$format.expected" -
    done
  }
  each_stream check
}

@test "every filter takes them, and merge loses no record" {
  check() {
    merge "$1" | jq -r .kind | sort | diff - <(jq -r .kind "$2.jsonl" | sort)
    demangle "$1" | cmp - "$2.jsonl"
    match --symbols "$1" "$1" | grep -c '"sample"'
    hint-report "$1" | grep 'in all'
    weak-audit "$1" | grep findings
    summary "$1" | grep 'by kind'
    compare "$1" "$2.jsonl" | jq .overlap | prints 100
    render "$1" -o html
  }
  each_stream check
}
