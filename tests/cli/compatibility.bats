#!/usr/bin/env bats
# Streams that a release wrote. Every later one must read them: add files here, and change none.

load helper

@test "the stored streams have every kind that the manual describes" {
  sed -n 's/^\.Ss \([a-z]\)/\1/p' "$ROOT/man/profpipe-stream.5" | sed 's/, /\n/g' | grep -vx error | sort >described
  cat "$DATA"/streams/*.jsonl | jq -r .kind | sort -u | diff described -
}

@test "they give the native files that they gave" {
  for stream in "$DATA"/streams/*.jsonl; do
    stem=${stream%.jsonl}
    stem=${stem%.interned}
    intern --expand "$stream" | cmp - "$stem.jsonl"
    for expected in "$stem".*.expected; do
      format=${expected%.expected}
      emit --format "${format##*.}" "$stream" | diff "$expected" -
    done
  done
}

@test "every filter takes them, and merge loses no record" {
  for stream in "$DATA"/streams/*.jsonl; do
    stem=${stream%.jsonl}
    stem=${stem%.interned}
    merge "$stream" | jq -r .kind | sort | diff - <(jq -r .kind "$stem.jsonl" | sort)
    demangle "$stream" | cmp - "$stem.jsonl"
    summary "$stream" | grep 'by kind'
    compare "$stream" "$stem.jsonl" | jq .overlap | prints 100
  done
  for stream in "$DATA"/streams/1.{jsonl,interned.jsonl}; do
    match --symbols "$stream" "$stream" | grep -c '"sample"'
    hint-report "$stream" | grep 'in all'
    weak-audit "$stream" | grep findings
    render "$stream" -o html
  done
}
