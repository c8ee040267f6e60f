#!/usr/bin/env bats
# Instrumented profiles through every filter, against llvm-profdata and clang.

load helper

RAW=$DATA/instr

# record NAME FLAG...: builds shapes.cpp as NAME, and leaves two of its runs in NAME.runs.
record() {
  clang -O2 -fno-rtti -fno-exceptions -Wl,--build-id "${@:2}" "$RAW/shapes.cpp" -o "$1"
  for rounds in 3 50; do LLVM_PROFILE_FILE=$1.runs/$rounds.profraw "./$1" $rounds; done
}

# function_text NAME HASH COUNTER...: one record of the text format.
function_text() {
  printf '%s\n' "$1" "$2" $(($# - 2)) "${@:3}" ''
}

counters_of() {
  ingest | jq -c --arg name "$1" 'select(.function == $name and .counters).counters'
}

version_of() {
  od -An -tu1 -j8 -N1 | tr -d ' '
}

@test "coverage runs give llvm-profdata's bytes, in both formats and with weights" {
  record app -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
  for options in '' --sparse --text '--weighted-input=7,app.runs/3.profraw' '--function=area'; do
    read -ra words <<<"$options"
    llvm-profdata merge "${words[@]}" app.runs -o theirs
    merge --instr "${words[@]}" app.runs | cmp - theirs
  done
}

# We sum the call targets that have no name, and LLVM does not, so this program has only one.
@test "clang builds the same code from our profile as from llvm-profdata's" {
  record app -fprofile-generate -Dtoupper=abs
  llvm-profdata merge app.runs -o theirs.profdata
  merge app.runs -o ours.profdata
  for name in ours theirs; do
    clang -O2 -fno-rtti -fno-exceptions -Dtoupper=abs -fprofile-use=$name.profdata -Werror -S "$RAW/shapes.cpp" -o $name.s
  done
  cmp ours.s theirs.s
  grep -F .text.unlikely ours.s
}

@test "raw versions 8 to 11 add up in one merge" {
  merge --instr --text "$RAW"/coverage-v*.profraw |
    diff - <(llvm-profdata merge --text --weighted-input="4,$RAW/coverage-v10.profraw")
  merge "$RAW/vtables-v11.profraw" | grep -v instr-binary | diff - <(merge "$RAW/vtables-a.profraw" | grep -v instr-binary)
}

@test "the stream keeps everything, also when it is demangled, interned or sharded" {
  for raw in "$RAW"/*.profraw; do
    merge --instr "$raw" -o direct
    ingest "$raw" | demangle | intern | emit --format profdata | cmp - direct
    ingest direct | jq -cS . | sort -r | emit --format profdata | cmp - direct
    for shard in 1 2 3; do merge --shard $shard/3 "$raw"; done | merge --instr | cmp - direct
  done
}

@test "a local function has its symbol under function, and so has a call target" {
  ingest "$RAW/ir-a.profraw" | demangle >stream
  jq -r 'select(.file) | "\(.file) \(.demangled)"' stream | prints 'shapes.cpp twice(int)'
  jq -r 'select(.function == "main").call_targets[0][] | "\(.demangled // .guid) \(.count)"' stream |
    prints 'twice(int) 5\n0 4\nhalve(int) 3'
}

@test "the name .profdata implies an indexed profile for counters, and only for those" {
  merge "$RAW/ir-a.profraw" -o app.profdata
  merge --instr "$RAW/ir-a.profraw" | cmp - app.profdata
  merge "$DATA/sample/lines.prof" -o samples.profdata
  merge "$DATA/sample/lines.prof" | cmp - samples.profdata
  fails 1 'cannot hold the sample records' merge "$RAW/ir-a.profraw" "$DATA/sample/lines.prof" -o both.profdata
}

@test "a profile with counters and MemProf data gives both, and is written again" {
  llvm-profdata merge "$RAW/coverage-v10.profraw" "$DATA/memprof/site.yaml" -o both
  ingest both >stream
  jq -r .kind stream | sort -u | prints 'instr\ninstr-binary\nmemprof'
  emit --format profdata stream | ingest | diff stream -
  merge --instr both -o again
  ingest again | diff stream -
  llvm-profdata show --memory again | grep -F AllocSites
}

@test "older versions are read by their own llvm-profdata" {
  merge --instr "$RAW/ir-a.profraw" --indexed-version 7 -o old
  llvm-profdata-14 show old | grep -Fx 'Total functions: 8'
  merge --instr "$RAW/ir-a.profraw" --indexed-version 12 -o old
  llvm-profdata-19 show old | grep -Fx 'Total functions: 8'
  warns 'version 7 cannot hold MC/DC bitmaps' merge --instr "$RAW/mcdc-a.profraw" --indexed-version 7 -o old
}

@test "the version follows the front end's hashes, and on request the raw inputs" {
  function_text f 0xF123456789ABCDEF 1 >before-22
  merge --instr before-22 | version_of | prints 12
  warns '--indexed-version=12 keeps them valid' merge --instr before-22 --indexed-version 13 | version_of | prints 13
  function_text _RNvC1a1f 0xF123456789ABCDEF 1 | merge --instr | version_of | prints 13
  for name in coverage-v8 coverage-v9 ir-a coverage-v10 coverage-v11; do
    merge --instr --indexed-version inputs "$RAW/$name.profraw" | version_of
  done | prints '7\n11\n12\n12\n13'
}

@test "correlated profiles need their program, and can be mixed with others" {
  coverage=(-fprofile-instr-generate -fcoverage-mapping)
  record by-binary "${coverage[@]}" -mllvm -profile-correlate=binary
  record by-dwarf "${coverage[@]}" -g -mllvm -profile-correlate=debug-info
  record plain "${coverage[@]}"
  merge --instr --text --binary-file by-binary --debug-info by-dwarf ./*.runs |
    diff - <(llvm-profdata merge --text --weighted-input=3,plain.runs)
  fails 1 'by-binary.runs/3.profraw: it holds only counters' merge -j1 --instr by-binary.runs
  fails 1 'by-dwarf' merge -j1 --instr by-binary.runs --binary-file by-dwarf
  grep -F by-binary.runs/3.profraw "$BATS_TEST_TMPDIR/stderr"
}

@test "a weight applies to a value that its site has not seen yet" {
  write a ':ir\nf\n1\n1\n10\n1\n1\n1\n1\n8:10'
  write b ':ir\nf\n1\n1\n10\n1\n1\n1\n1\n16:10'
  merge a --weighted-input=5,b | jq -c '.memop_sizes[0]' | prints '[{"size":16,"count":50},{"size":8,"count":10}]'
}

@test "a full site keeps its most frequent values, whatever the order" {
  for part in 0 1; do
    { printf ':ir\nf\n1\n1\n1\n1\n1\n1\n200\n'; seq $((part * 200 + 1)) $((part * 200 + 200)) | sed 's/.*/&:&/'; } >$part
  done
  merge --instr 0 1 0 -o sum
  merge --instr 1 0 0 | cmp - sum
  ingest sum | jq -c '.memop_sizes[0] | [length, .[-1].count]' | prints '[255,231]'
}

@test "counters saturate below the marks, with a warning" {
  function_text f 1 18446744073709551000 1 >big
  warns 'counter overflow' merge --instr --text big big | diff - <(llvm-profdata merge --text big big)
}

@test "one hash with two layouts is a conflict, and another hash is another record" {
  function_text f 1 5 >a
  function_text f 1 7 8 >b
  function_text f 2 9 >c
  warns '2 counters (b:1) against 1 counter (a:1)' merge --instr a b c | counters_of f | prints '[7,8]\n[9]'
  merge --instr --on-conflict first a b | counters_of f | prints '[5]'
  fails 3 'one hash but different layouts' merge --instr --on-conflict fail a b
}

@test "remapping renames call targets too" {
  write map '_Z5halvei _Z4halfi'
  merge -r map "$RAW/ir-a.profraw" | jq -r '.. | .function? // empty' | grep hal | prints '_Z4halfi\n_Z4halfi'
}

@test "unlike kinds are refused, with both files named" {
  cp "$RAW"/{ir-a,coverage-v10,block-bytes-a}.profraw .
  fails 1 'ir-a.profraw is IR-level and coverage-v10.profraw is front-end' merge --instr {ir-a,coverage-v10}.profraw
  fails 1 'block-bytes-a.profraw is IR-level, with byte counters' merge --instr {ir-a,block-bytes-a}.profraw
}

@test "a bad file is named with its offset, and adds nothing when it is skipped" {
  head -c -8 "$RAW/with-library-a.profraw" >cut.profraw
  fails 1 'cut.profraw, byte' merge --instr "$RAW/ir-b.profraw" cut.profraw -o out
  [ ! -e out ]
  merge --instr "$RAW/ir-a.profraw" | head -c -8 >cut.profdata
  write cut.proftext ':ir\nf\n1\n1\n10\ng\n1'
  for mode in warn all; do
    warns 'skipped 3 of 4 inputs' merge --instr --failure-mode=$mode "$RAW/ir-b.profraw" cut.* |
      cmp - <(merge --instr "$RAW/ir-b.profraw")
  done
  { head -c 8 "$RAW/ir-a.profraw"; printf '\14'; tail -c +10 "$RAW/ir-a.profraw"; } >new.profraw
  fails 1 'version 12 is not supported; versions 8 to 11 are read' merge new.profraw
  : >killed.profraw
  warns 'killed.profraw: it is empty' merge killed.profraw "$RAW/ir-a.profraw"
}

@test "text is read as people save it" {
  merge --instr --text "$RAW/vtables-a.profraw" -o clean
  { printf '\357\273\277'; sed 's/$/ \r/' clean; } >saved
  merge --instr --text saved | diff clean -
}

@test "summary and compare give the figures of show and overlap" {
  llvm-profdata merge "$RAW"/ir-[ab].profraw -o sum
  ingest sum | summary | sed -n '/by figure/,/^$/p' | grep -oE '^ +[0-9]+' | tr -d ' ' |
    diff - <(llvm-profdata show sum | sed -n '2,$s/.*: //p')
  compare <(ingest "$RAW/ir-a.profraw") <(ingest "$RAW/ir-b.profraw") |
    jq -r 'select(.kind == "instr-overlap") | .overlap, .call_targets.overlap, .memop_sizes.overlap' |
    xargs printf '%.3f%%\n' | diff - <(llvm-profdata overlap "$RAW"/ir-[ab].profraw | sed -n 's/.*profile overlap: //p')
}

@test "weak-audit names the variants behind a name with two hashes" {
  write a.cpp '__attribute__((noinline)) inline int f(int x) { return x; }\nint a(int x) { return f(x); }'
  write b.cpp 'int a(int);\n__attribute__((noinline)) inline int f(int x) { return x > 1 ? a(x) : x; }
    int main(int n, char**) { return f(n) + a(n) - 2; }'
  clang++ -fprofile-generate a.cpp b.cpp -o app
  LLVM_PROFILE_FILE=app.profraw ./app
  clang++ -c -emit-llvm -Xclang -disable-llvm-passes a.cpp b.cpp
  weak-audit --format jsonl <(symbols a.bc b.bc) <(ingest app.profraw) |
    jq -c '[.function, ([.variants[].modules[]] | sort), (.conflict | map(.hash) | unique | length)]' |
    prints '["_Z1fi",["a.bc","b.bc"],2]'
}
