#!/usr/bin/env bats
# Remarks through ingest, emit and merge.

load helper

@test "a record has the documented fields" {
  ingest "$DATA/remarks/5-scalars" | head -1 | jq -c 'del(.. | .file?)' | prints \
    "{\"kind\":\"remark\",\"type\":\"passed\",\"pass\":\"inline\",\"name\":\"Inlined\",\"function\":\"on\",\"line\":2,\"column\":24,\"message\":\"'no' inlined into 'on'\",\"args\":[{\"key\":\"String\",\"value\":\"'\"},{\"key\":\"Callee\",\"function\":\"no\",\"line\":1,\"column\":0},{\"key\":\"String\",\"value\":\"' inlined into '\"},{\"key\":\"Caller\",\"function\":\"on\"},{\"key\":\"String\",\"value\":\"'\"}]}"
}

@test "scalars are decoded" {
  ingest "$DATA/remarks/5-scalars" | jq .message | diff - <(
    cat <<'END'
"'no' inlined into 'on'"
"BasicBlock: \nRET64: 1\n"
"first line\n  second: line # kept\n"
"it's one sentence \"q\" \\ é007"
""
END
  )
}

@test "clang's YAML comes back byte for byte, and its bitstream says the same" {
  compile -c "$DATA/match/new.cpp" -fsave-optimization-record
  compile -w -c "$DATA/match/new.cpp" -fsave-optimization-record=bitstream 2>/dev/null
  ingest new.opt.yaml | emit --format remarks | cmp - new.opt.yaml
  ingest new.opt.bitstream | cmp - <(ingest new.opt.yaml)
  head -c -40 new.opt.bitstream >short
  fails 1 'short: ' ingest short
}

@test "a verdict carries its reasons, also through sort and merge" {
  ingest "$DATA/remarks/1-six-kinds" | sort | merge | jq -c 'select(.reasons) | [.function, .line, .reasons[].line]' |
    prints '["total",3,4]\n["chase",9,10]'
}

@test "a build directory gives its remark files and no others" {
  ingest "$DATA/remarks/8-link-time/build" | wc -l | prints 3
}

@test "a cut file is an error with its place, unless we keep going" {
  local cases=$DATA/remarks/9-cut-short
  fails 1 'cut-at-line.opt.yaml:1: ' ingest "$cases/cut-at-line.opt.yaml"
  fails 1 'the file is cut short' ingest "$cases/cut-in-quote.opt.yaml"
  warns 'cut-in-quote.opt.yaml:' ingest --keep-going "$cases" | jq -r .function | sort | prints 'a\nb'
}

@test "duplicates fold to the greatest hotness, in any order" {
  ingest "$DATA"/remarks/7-duplicates/{a,b}.opt.yaml | merge >ab
  ingest "$DATA"/remarks/7-duplicates/{b,a}.opt.yaml | merge | cmp - ab
  merge ab ab | cmp - ab
  jq .hotness ab | sort -n | prints '5\n300\n900'
}

@test "spellings of a path are one file, and build directories can be kept apart" {
  for file in ../src/m.c .././src//x/../m.c; do
    printf -- '--- !Missed\nPass: p\nName: n\nDebugLoc: { File: %s, Line: 1, Column: 1 }\nFunction: f\n...\n' $file
  done >m.opt.yaml
  ingest m.opt.yaml | merge | jq -r .file | prints ../src/m.c
  merge <(ingest --build-dir a/build m.opt.yaml) <(ingest --build-dir b/build m.opt.yaml) | jq -r .file |
    prints 'a/src/m.c\nb/src/m.c'
  mkdir -p a/build
  ln -s a/build link
  ingest --build-dir a/build/ m.opt.yaml | merge | jq -r .file | prints a/src/m.c
  ingest --build-dir link m.opt.yaml | merge | jq -r .file | grep -Fx "$(pwd -P)/a/src/m.c"
}

# loop TAG NAME LINE [FUNCTION]: a remark of the loop vectorizer.
loop() {
  printf -- '--- !%s\nPass: loop-vectorize\nName: %s\nDebugLoc: { File: k.c, Line: %s, Column: 1 }\nFunction: %s\n...\n' \
    "$1" "$2" "$3" "${4-f}"
}

@test "loops keep their reasons through YAML, in whatever order they come" {
  {
    loop Analysis Call 9; loop Analysis Shared 2; loop Missed Loop 5
    loop Analysis Shared 2; loop Missed Loop 7
    loop Analysis Aside 3; loop Passed Vectorized 30; loop Missed Loop 4
    loop Analysis Call 9 g; loop Missed Loop 5 g
  } >k.opt.yaml
  reasons() { merge | jq -r 'select(.type == "missed") | [.function, .line, .reasons[]?.name] | join(" ")'; }
  for reorder in cat merge tac sort; do
    ingest k.opt.yaml | $reorder | emit --format remarks | ingest >again
    reasons <again | prints 'f 4\nf 5 Call Shared\ng 5 Call\nf 7 Shared'
    merge again | cmp - <(ingest k.opt.yaml | merge)
    wc -l <again | prints 10
  done
  ingest k.opt.yaml | emit --format remarks | ingest | cmp - <(ingest k.opt.yaml)
  ingest k.opt.yaml | grep -v '"name":"Call","function"' | emit --format remarks | ingest | reasons |
    prints 'f 4\nf 5 Shared\ng 5\nf 7 Shared'
}

@test "text between remarks is named by its own line, and costs no whole remark" {
  for stray in 'umn: 3 }\nFunction: x\n...\n' 'half a line\n' 'no line break' '\0\0\0\n...\n...\n'; do
    { loop Passed One 1; printf '\n%b' "$stray"; loop Passed Two 2; } >k.opt.yaml
    fails 1 "k.opt.yaml:8: expected '--- !TAG' to start a record, found '" ingest k.opt.yaml
    warns 'k.opt.yaml:8:' ingest --keep-going k.opt.yaml | jq -r .name | prints 'One\nTwo'
  done
  { loop Passed One 1; printf 'tail'; } | warns "found 'tail'" ingest --keep-going | jq -r .name | prints One
}
