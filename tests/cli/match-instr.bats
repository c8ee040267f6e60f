#!/usr/bin/env bats
# match and symbols --instr on instrumented profiles, with clang as the oracle.

load helper

# version NAME SOURCE FLAG...: profiles a source, and makes NAME.jsonl and NAME.symbols.
version() {
  compile "$2" -fprofile-generate "${@:3}" -o "$1"
  LLVM_PROFILE_FILE=$1.profraw "./$1" >/dev/null
  ingest "$1.profraw" -o "$1.jsonl"
  front_end "$2" "${@:3}" -o "$1.bc"
  symbols --instr "$1.bc" -o "$1.symbols"
}

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  cp "$DATA/instr/tally.cpp" .
  version old tally.cpp
  # The upgrade renames the namespace and the file, and adds a branch, a case and a function.
  sed -e s/v1/v2/ \
    -e 's|// A step of the scan.|if (*text == 1) complain(*text);|' \
    -e "s|    case ' ': break;|&\n    case '!': tally.numbers *= 5; break;|" \
    -e 's|^int main|KEEP int unknown(int x) { return x > 3 ? std::puts("") : 0; }\n&|' tally.cpp >count.cpp
  version new count.cpp
}

setup() {
  set -o pipefail
  cp -r "$BATS_FILE_TMPDIR" "$BATS_TEST_TMPDIR/work"
  cd "$BATS_TEST_TMPDIR/work" || return
}

repair() {
  match old.jsonl --old-symbols old.symbols --symbols new.symbols "$@"
}

# field FUNCTION FILTER: applies a jq filter to the record of a function, by part of its symbol.
field() {
  jq -c --arg name "$1" "select(.kind == \"instr\" and (.function | contains(\$name))) | $2"
}

# fits_clang SOURCE: clang takes the stream on standard input without a word.
fits_clang() {
  emit --format profdata -o given.profdata
  compile -c "$1" -fprofile-use=given.profdata -Werror -Wbackend-plugin 2>&1 | cmp - /dev/null
}

@test "the names, hashes and counters are clang's at each level" {
  local outline='select(.kind | test("^instr(-symbol)?$")) | [.file, .function, .hash, (.counters | numbers // length)]'
  for level in 0 1 2 3 s z; do
    version level tally.cpp -O$level
    [[ $level != [13] ]] || symbols --instr level.bc --opt-level $level -o level.symbols
    jq -c "$outline" level.jsonl | sort | grep . | diff - <(jq -c "$outline" level.symbols | sort)
  done
}

@test "a compilation database gives the same layouts as its bitcode" {
  jq -n '[{directory: env.PWD, file: "tally.cpp",
    command: "clang++ -std=c++17 -O2 -fprofile-use=missing.profdata -c tally.cpp"}]' >commands.json
  symbols --instr commands.json -o replayed
  match old.jsonl --old-symbols replayed --symbols old.symbols | cmp - old.jsonl
}

@test "a fresh profile comes out unchanged" {
  warns '100.0% of the counts fitted the new build, and 100.0% do now' \
    match new.jsonl --old-symbols new.symbols --symbols new.symbols | cmp - new.jsonl
  match new.jsonl --symbols new.symbols | cmp - new.jsonl
}

@test "changed functions get the counts of a fresh profile" {
  repair --report why.jsonl -o repaired.jsonl
  fits_clang count.cpp <repaired.jsonl
  for name in 4span 7on_word main; do
    field $name . <new.jsonl | grep . | diff - <(field $name . <repaired.jsonl)
  done
  field 4scan .estimated <repaired.jsonl | prints true
  compare new.jsonl repaired.jsonl | jq -es 'first.overlap > 90'
  jq -r 'select(.kind == "rename").to' why.jsonl | grep -Fx _ZN2v24scanERNS_5TallyEPKc
}

@test "call targets follow their site and their new names" {
  repair | field 4scan '.call_targets[0] | [.[0].function, .[1].function, (.[0].count / .[1].count | round)]' |
    prints '["_ZN2v27on_wordERNS_5TallyEPKci","_ZN2v29on_numberERNS_5TallyEPKci",10]'
}

@test "a function that never ran stays cold, and one that is unknown is left out" {
  sed s/v1/v2/ tally.cpp >same.cpp
  front_end same.cpp
  match old.jsonl --old-symbols old.symbols --symbols <(symbols --instr same.bc) |
    field 8complain '[.file, .counters]' | prints '["same.cpp",[0]]'
  repair | field 7unknown . | cmp - /dev/null
}

# with_feature CODE: repairs a profile for a version whose hot loop also calls feature(), which
# CODE defines. The function hot() has a long loop, and cold() never ran.
with_feature() {
  local head='#define KEEP extern "C" __attribute__((noinline))\nvolatile int x, on;
KEEP void cold() { x = 1; }
inline void spin(int n) { for (int i = 0; i < n; ++i) x = i; }
KEEP void hot() { spin(1000 + on); }'
  write before.cpp "$head\nint main() {\n  for (int i = 0; i < 1000; ++i) {\n    hot();\n  }\n}"
  sed "s/^int main/$1\n&/; s/    hot();/&\n    feature();/" before.cpp >after.cpp
  version old before.cpp
  version new after.cpp
  repair -o repaired.jsonl
}

@test "guesses fade along a chain of new functions" {
  with_feature 'KEEP void third() { x = 3; }\nKEEP void second() { third(); }\nKEEP void feature() { if (on > x) second(); }'
  field second .counters <repaired.jsonl | prints '[252]'
  field third .counters <repaired.jsonl | prints '[252]'
}

@test "a guess in a new function does not lead to one that never ran" {
  with_feature 'KEEP void feature() { if (on) cold(); }'
  field cold .counters <repaired.jsonl | prints '[0]'
}

@test "a new function is not as hot as an old one merely because both inline a loop" {
  with_feature 'KEEP void feature() { spin(on); }'
  field feature '.counters | max' <repaired.jsonl | prints 5000
}

@test "code is followed when the pre-inliner moves it" {
  sed -e 's/^KEEP static int span/__attribute__((always_inline)) static int span/' tally.cpp >inlined.cpp
  version inlined inlined.cpp
  for pair in 'old inlined inlined.cpp' 'inlined old tally.cpp'; do
    read -r from to source <<<"$pair"
    match "$from.jsonl" --old-symbols "$from.symbols" --symbols "$to.symbols" -o repaired.jsonl
    fits_clang "$source" <repaired.jsonl
    compare "$to.jsonl" repaired.jsonl | jq -es 'first.overlap > 85'
  done
}

@test "each inlined copy of a branch keeps its own counts" {
  write before.cpp '#define INLINE __attribute__((always_inline)) inline\nvolatile int x, on, limit;
INLINE void pick(int i) {\n  if (on) x = 1;\n  if (i < limit)\n    x = i;\n  else\n    on = 0;\n  if (on) x = 2;\n}
INLINE void both(int i) {\n  limit = 100;\n  pick(i);\n  limit = 900;\n  pick(i);\n  limit = 0;\n}
INLINE void inner(int i) {\n  both(i);\n}\nINLINE void outer(int i) {\n  inner(i);\n}
int main() {\n  for (int i = 0; i < 1000 + on; ++i)\n    outer(i);\n}'
  sed 's/^    outer(i);/&\n  if (on) x = 0;/' before.cpp >after.cpp
  version old before.cpp
  version new after.cpp
  # The last counter is that of the new branch.
  repair | field main '.counters[:-1]' | diff <(field main '.counters[:-1]' <new.jsonl | grep 900) -
}

@test "the cases of a switch are followed when their values are renumbered" {
  local program='volatile int a, b, c, d;\nenum Code { NEW A, B, C, D };\nvolatile int codes[] = {A, A, A, B};
    __attribute__((noinline)) void run(int code) {\nswitch (code) {\ncase A: a = a + 1; break;\ncase B: b = b + 1; break;
    case C: c = c + 1; break;\ncase D: d = d + 1; break;\n}\n}\nint main() { for (int i = 0; i < 1000; ++i) run(codes[i % 4]); }'
  write a.cpp "${program/NEW/}"
  version a a.cpp
  write a.cpp "${program/NEW/First,}"
  version b a.cpp
  match a.jsonl --old-symbols a.symbols --symbols b.symbols | field _Z3runi .counters | grep 750 |
    diff - <(field _Z3runi .counters <b.jsonl)
}

@test "an inverted condition is noticed although the hash is the same" {
  write a.cpp 'volatile int x, y;\n__attribute__((noinline)) void f(int i) {
    if (i % 100 == 0) x = 1;\n else\n y = y / 7;\n}\nint main() { for (int i = 0; i < 1000; ++i) f(i); }'
  version a a.cpp
  sed -i 's/i % 100 == 0/i % 100 > 0/; s/x = 1;/y = y \/ 7;/; /else/{n; s/.*/x = 1;/}' a.cpp
  version b a.cpp
  field _Z1fi .hash <a.jsonl | grep . | diff - <(field _Z1fi .hash <b.jsonl)
  match a.jsonl --old-symbols a.symbols --symbols b.symbols | field _Z1fi '.counters[0] > .counters[1]' |
    diff - <(field _Z1fi '.counters[0] > .counters[1]' <b.jsonl)
}

@test "without the old symbols, what still fits is renamed and the loss is stated" {
  warns 'no longer applies; to carry the counts of changed functions over, give --old-symbols' \
    match old.jsonl --symbols new.symbols >renamed.jsonl
  fits_clang count.cpp <renamed.jsonl
  field 4span . <new.jsonl | grep . | diff - <(field 4span . <renamed.jsonl)
  field 4scan . <renamed.jsonl | cmp - /dev/null
  fails 3 '% of the counts fit, which is below 90%' match old.jsonl --symbols new.symbols --fail-below 90
  repair --fail-below 90 >/dev/null
}

@test "forbidden pairs are not made" {
  write renames '!_ZN2v17on_wordERNS_5TallyEPKci'
  repair --renames renames --no-infer | field 7on_word . | cmp - /dev/null
}

@test "the order of the records and -j change nothing" {
  repair -j1 -o expected
  for file in old.jsonl old.symbols new.symbols; do sort -r -o $file $file; done
  repair -j3 | cmp - expected
}

@test "symbols that cannot explain the profile are refused" {
  sed 's|// A step of the scan.|if (*text == 1) complain(*text);|' tally.cpp >edited.cpp
  mv edited.cpp tally.cpp
  front_end tally.cpp
  fails 1 'has other hashes than the profile for 1 of 7 functions' \
    match old.jsonl --old-symbols <(symbols --instr tally.bc) --symbols new.symbols
  fails 1 'expected the hashes of IR-level instrumentation, found none; make them with symbols --instr' \
    match old.jsonl --symbols <(symbols new.bc)
  compile -c -emit-llvm tally.cpp -o optimized.bc
  fails 1 "optimized.bc: --instr needs the front end's bitcode" symbols --instr optimized.bc
  fails 1 'old: passed over, since --instr needs bitcode' symbols --instr old
  clang++-14 -O2 -g -c -emit-llvm -Xclang -disable-llvm-passes tally.cpp -o other.bc
  warns 'other.bc is not from LLVM 22' symbols --instr other.bc >/dev/null
}

@test "a damaged layout is named with its line" {
  jq -c 'if .kind == "instr-symbol" then .blocks[0].counter = 9999 else . end' new.symbols >damaged
  fails 1 'in "counter", found 9999' match old.jsonl --symbols damaged
}

@test "a front-end profile is renamed where its hashes fit" {
  compile tally.cpp -fprofile-instr-generate -o covered
  LLVM_PROFILE_FILE=covered.profraw ./covered >/dev/null
  front_end count.cpp -fprofile-instr-generate
  ingest covered.profraw | warns 'can only be renamed' match --symbols <(symbols --instr count.bc) >renamed.jsonl
  field 4span '[.file, .separator, .function, .counters[0]]' <renamed.jsonl |
    prints '["count.cpp",":","_ZN2v2L4spanEPKccc",24000]'
  emit --format profdata renamed.jsonl -o given.profdata
  compile -c count.cpp -fprofile-instr-use=given.profdata -Werror=profile-instr-out-of-date
}

@test "context-sensitive records are kept only while the profile is fresh" {
  emit --format profdata old.jsonl -o first.profdata
  compile tally.cpp -fprofile-use=first.profdata -fcs-profile-generate -o second
  LLVM_PROFILE_FILE=second.profraw ./second >/dev/null
  merge --instr first.profdata second.profraw | ingest -o old.jsonl
  match old.jsonl --old-symbols old.symbols --symbols old.symbols | cmp - old.jsonl
  warns 'context-sensitive records, which cannot be repaired' repair >repaired.jsonl
  run ! grep -F context_sensitive repaired.jsonl
  fits_clang count.cpp <repaired.jsonl
}

@test "with its symbols, a profile gives each line its executions" {
  render --format jsonl old.jsonl old.symbols |
    jq -r 'select(.line == (20, 23, 54)) | "\(.line) \(.count) \(.unit)"' | sort |
    prints '20 10000 executions\n23 1000 executions\n54 13000 executions'
}

@test "profpipe.mk repairs an instrumented profile, and keeps the symbols that the next repair needs" {
  write Makefile "PROFPIPE_PROFILES := old.profraw\ninclude $ROOT/scripts/profpipe.mk"
  env -u MAKEFLAGS make --silent profpipe-symbols PROFPIPE_BUILD=old.bc
  cp pgo/symbols.jsonl.zst kept.zst
  fails 2 'give --old-symbols' env -u MAKEFLAGS make --silent profpipe PROFPIPE_BUILD=new.bc PROFPIPE_MIN_FIT=90
  env -u MAKEFLAGS make --silent profpipe PROFPIPE_BUILD=new.bc PROFPIPE_OLD_SYMBOLS=kept.zst
  repair | emit --format profdata | cmp - pgo/profile.profdata
  [ -s pgo/report/matches.html ]
}
