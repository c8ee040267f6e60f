#!/usr/bin/env bats

load helper

# repair PROFILE FLAG...: as text, against the file "new", with the report in "why".
repair() {
  ingest "$1" | match --symbols new --report why "${@:2}" | emit --format text
}

upgrade() {
  front_end "$DATA/match/new.cpp" -o new.bc
  symbols new.bc >new
}

@test "an upgrade: renames, moved lines, swapped calls and a new wrapper" {
  upgrade
  repair "$DATA/match/old.prof" --no-infer | demangle --text --style no-params | sed -n '1,10p;/^main/,$p' | prints \
    'lib::v2::total<long>:45002:1
 3.1: 9001
 3.2: 9000
 4: 9000
 5: 1
 4: lib::v2::checked:18000
  1: lib::v2::weigh:18000
   3: 9000
   4: 3000
   5: 6000
main:3:1
 1: 1 lib::v2::total<long>:1
 2: 1 lib::v2::total<int>:1
 3: 1'
  jq -c 'select(.from == "_ZN3lib2v15weighEi") | [.kind, .to, .samples]' why | prints '["rename","_ZN3lib2v25weighEi",20000]'
}

@test "clang applies the result with no special flags, and new code is not cold" {
  upgrade
  repair "$DATA/match/old.prof" >new.prof
  compile -c "$DATA/match/new.cpp" -fprofile-sample-use=new.prof -Rpass-analysis=sample-profile 2>remarks
  grep 'new.cpp:7:.*Applied 9000 samples' remarks
  grep 'new.cpp:14:.*Applied 9000 samples' remarks
  ingest new.prof | jq -s 'map(.total) | add' | prints 50007
}

@test "a repaired profile needs no more repair" {
  upgrade
  repair "$DATA/match/old.prof" >once
  repair once | cmp - once
}

@test "a second run knows its own output, until the profile, the build or the options change" {
  upgrade
  ingest "$DATA/match/old.prof" | match --symbols new -o once
  jq -s 'map(select(.repair_digest)) | length' once | prints 1
  verdict() {
    match "$@" -o twice 2>summary
    if grep -q 'already repaired' summary; then echo known; else echo new; fi
  }
  verdict --symbols new once | prints known
  cmp once twice
  verdict --symbols <(tac new) <(tac once | intern) | prints known
  cmp once twice

  verdict --symbols new once once | prints new
  verdict --symbols new <(jq -c '.head += 1' once) | prints new
  verdict --symbols <(jq -c '.line += 1' new) once | prints new
  verdict --symbols new --min-confidence 0.5 once | prints new
  # A profile that needs no repair is passed on without a digest.
  merge once | match --symbols new | cmp - <(merge once)
}

@test "the order of records changes nothing, and other kinds pass through" {
  upgrade
  (ingest "$DATA/match/old.prof" && echo '{"kind":"note"}') >old
  match --symbols new old --report first >expected
  tac old | match --symbols <(tac new | intern) --report second | cmp - expected
  cmp first second
  tail -1 expected | prints '{"kind":"note"}'
}

@test "records of other kinds follow the samples verbatim, in input order" {
  for owner in net core net; do
    echo '{"kind":"remark", "type":"missed","pass":"p","name":"N","function":"f","message":"m","owner":"'$owner'"}'
  done >remarks
  echo f >names
  printf 'f:1:1\n 1: 1\n' | ingest >samples
  cat remarks samples | match --symbols names >out
  cat samples remarks | cmp - out
}

@test "optimized copies of a function do not use each other's block indexes" {
  cat >new <<'END'
{"kind":"symbol","function":"f","optimized":true,"blocks":[{"parent":-1}],"locations":[{"offset":5,"block":0,"calls":[{"function":"g"}]}]}
{"kind":"symbol","function":"f","optimized":true,"blocks":[{"parent":-1},{"parent":0}],"locations":[{"offset":6,"block":1,"calls":[{"function":"h"}]},{"offset":7,"block":0}]}
END
  printf 'f:99:9\n 1: 9 g:9\n 2: 9 h:9\n' >old
  repair old >first
  prints $'f:99:9\n 5: 9 g:9\n 6: 9 h:9' <first
  tac new >reversed
  mv reversed new
  repair old | cmp - first
}

@test "old symbols place lines that the profile alone cannot" {
  write a.cpp 'int x, y;\nvoid f() {\n  x *= 3;\n  y ^= 5;\n}'
  write b.cpp 'int x, y, z;\nvoid f() {\n  z += 7;\n  x *= 3;\n  y ^= 5;\n}'
  front_end a.cpp -o - | symbols >old
  front_end b.cpp -o - | symbols >new
  write stale '_Z1fv:18:9\n 1: 9\n 2: 8'
  repair stale --no-infer --old-symbols old | prints '_Z1fv:18:9\n 2: 9\n 3: 8'
}

@test "probes are renumbered and get the new checksum" {
  write a.cpp 'void g(), h();\nvoid f(int n) { if (n) g(); }'
  write b.cpp 'void g(), h();\nvoid f(int n) { if (n > 9) h(); if (n) g(); }'
  front_end b.cpp -o - | symbols >new
  write stale "_Z1fi:900:400\n 1: 400\n 2: 50\n 3: 50 _Z1gv:50\n 4: 400\n !CFGChecksum: $(front_end a.cpp -o - | symbols | jq -r .checksum)"
  repair stale --no-infer >new.prof
  prints "_Z1fi:900:400\n 1: 400\n 5: 50\n 6: 50 _Z1gv:50\n 7: 400\n !CFGChecksum: $(jq -r .checksum new)" <new.prof
  compile -c b.cpp -fpseudo-probe-for-profiling -fprofile-sample-use=new.prof -mllvm -salvage-stale-profile=false \
    -Rpass-analysis=sample-profile 2>&1 | grep 'Applied 50 samples'
}

@test "static functions of one name are left alone" {
  write a.cpp 'void x(); static void helper() {\n  x();\n}\nvoid a() { helper(); }'
  write b.cpp 'void x(); static void helper() {\n\n\n  x();\n  x();\n}\nvoid x() {} int main() { helper(); }'
  front_end a.cpp b.cpp
  compile -O0 a.cpp b.cpp -o app
  write fresh '_ZL6helperv:9:9\n 1: 9 _Z1xv:9'
  for build in '*.bc' app; do
    find . -name "$build" -exec symbols {} + >new
    repair fresh | cmp - fresh
  done
}

@test "a list of names or nm's output serves for renames" {
  compile "$DATA/match/new.cpp" -o app
  nm app >new
  ingest "$DATA/match/old.prof" >old
  warns 'no samples move' match --symbols new old | demangle --style no-params | jq -r .demangled |
    prints 'lib::v2::total<long>\nlib::v2::total<int>\nmain'
}

@test "an MD5 profile is repaired as far as its names are known" {
  upgrade
  profdata --use-md5 "$DATA/match/old.prof" -o hashed
  front_end "$DATA/match/old.cpp" -o - | symbols >old
  repair hashed --old-symbols old | cmp - <(repair "$DATA/match/old.prof" --old-symbols old)
}

@test "--renames forces and forbids" {
  write stale '_Z4stepi:9:1\n 1: 9'
  write new '_Z4stepl\n_Z4stepd\nother'
  printf '# ours\r\n_Z4stepi  other \r\n' >force
  repair stale --renames force | head -1 | prints other:9:1
  cp why saved
  repair stale --renames saved | head -1 | prints other:9:1
  repair stale --renames <(echo '!_Z4stepi _Z4stepl') | head -1 | prints _Z4stepd:9:1
  repair stale --renames <(echo '!_Z4stepi') | cmp - stale
  write bad 'a b c'
  fails 1 "bad:1: expected 'OLD NEW'" match --symbols new --renames bad </dev/null
}

@test "--fail-below is a gate that still writes the report" {
  write stale 'kept:75:1\n 1: 75\ngone:25:1\n 1: 25'
  write new kept
  ingest stale >old
  warns '75.0% do now' match --symbols new old --fail-below 75
  fails 3 'only 75% of the samples fit' match --symbols new old --fail-below 76 --report why -o out
  prints '{"kind":"unmatched","function":"gone","samples":25}' <why
  fails 3 'the input has no samples' match --symbols new /dev/null --fail-below 1 -o out
  [ ! -e out ]
}

@test "the wrong file in either place is explained" {
  upgrade
  fails 2 'expected --symbols' match
  fails 1 'pipe it through symbols' match --symbols new.bc </dev/null
  fails 1 'pipe it through ingest' match --symbols new "$DATA/match/old.prof"
  warns 'run nm without -C' match --symbols <(echo '0000000000001130 T step(long)') <(ingest "$DATA/match/old.prof")
  fails 1 'expected symbol records or names, found none' match --symbols /dev/null </dev/null
}

@test "a suffix is told by its shape, and a parallel region is not its function" {
  write names 'walk\nsort\nrun\n_Z4stepv'
  for name in walk.novel.2 sort.4 run.omp_outlined _Z4stepv.omp_outlined; do printf '%s:9:1\n 1: 9\n' $name; done >old
  ingest old | match --symbols names | jq -r 'select(.kind == "sample") | .function' | sort |
    prints '_Z4stepv.omp_outlined\nrun.omp_outlined\nsort\nwalk'
}

@test "no record depends on the order of the input or on -j, and a second run changes nothing" {
  for seed in 1 2 3; do
    python3 "$BATS_TEST_DIRNAME/random_program.py" $seed
    ingest stale >old
    match --symbols new old -j1 --report first --fail-below 90 >expected
    shuf --random-source=new old | match --symbols <(shuf --random-source=old new) -j4 --report second | cmp - expected
    cmp first second
    match --symbols new expected | cmp - expected
  done
}

@test "estimated counts are marked, stay marked, and are not part of the fit" {
  upgrade
  ingest "$DATA/match/old.prof" >old
  match --symbols new old 2>said >once
  jq -se '[.. | objects | select(.estimated)] | length > 0 and all(.estimated == .count)' once
  match --symbols new once | cmp - once
  match --symbols new old --no-infer 2>&1 >plain | cmp - said
  jq -se '[.. | .estimated? // empty] == []' plain
}

@test "--min-confidence keeps exactly the renames that reach it" {
  write stale '_Z4stepi:9:1\n 1: 9\n_ZN1a1fIdEEvv:8:1\n 1: 8'
  write new '_Z4stepl\n_ZN1b1fIdEEvi'
  repair stale >/dev/null
  jq -s 'map(.confidence) | max' why >best
  jq -se 'length == 2 and .[0].confidence > .[1].confidence' why
  repair stale --min-confidence "$(cat best)" | grep : | prints '_Z4stepl:9:1\n 1: 9\n_ZN1a1fIdEEvv:8:1\n 1: 8'
  jq -r 'select(.kind == "unmatched") | .candidates[0].function' why | prints _ZN1b1fIdEEvi
  fails 2 'expected a number from 0 to 1' match --symbols new --min-confidence 75
}

@test "--renames splits a function, whose samples are divided by caller" {
  write a.cpp 'extern "C" {\nvoid p(), q();\nvoid a() { p(); }\nvoid b() { q(); }\n}'
  front_end a.cpp -o - | symbols >new
  write stale 'a:30:1\n 0: 30 both:30\nb:10:1\n 0: 10 both:10\nboth:401:40\n 1: 401'
  write parts 'both p\nboth q'
  repair stale --renames parts >divided
  prints 'p:301:30\n 1: 301\nq:100:10\n 1: 100\na:30:1\n 0: 30 p:30\nb:10:1\n 0: 10 q:10' <divided
  cp why saved
  repair stale --renames saved | cmp - divided
}

@test "the probes of clang 14 are left alone" {
  write a.c 'int g(int);\nint f(int n) { return g(0) ? g(n) : 0; }'
  clang-14 -O2 -g -fpseudo-probe-for-profiling -c -emit-llvm -Xclang -disable-llvm-passes a.c
  symbols a.bc >new
  write fresh 'f:30:10\n 1: 10\n 2: 10\n 5: 10 g:10\n !CFGChecksum: 1234'
  warns 'only the linked binary has probes' repair fresh | cmp - fresh
}

@test "a compilation database is not taken for a list of names" {
  write stale 'f:9:9\n 1: 9'
  write new '[\n{"directory": "/", "command": "clang -c a.c", "file": "a.c"}\n]'
  fails 1 'new: expected symbol records or a list of names, found a compilation database; run symbols' repair stale
}

@test "a second run finds no further instance of a template" {
  string=NS_12basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEENS4_IS6_EEE
  pointer=INS_10unique_ptrI6ConfigNS_14default_deleteIS2_EEEENS_9allocatorIS5_EEE
  printf '_ZNKSt3__1%s8capacityEv:10:1\n 1: 10\n' 13__vector_base{$pointer,I$string} 6vector$pointer >stale
  printf '_ZNKSt3__16vectorI%s8capacityB8nn200000Ev\n' $string cNS_9allocatorIcEEE >new
  repair stale >once
  repair once | cmp - once
}

@test "a large optimized function keeps the lines whose spacing is intact, and drops the others" {
  # The function has 70 lines without calls, first with gaps and then without.
  for step in '. * 2 + (. / 3 | floor)' '.'; do
    jq -nc "[range(10; 80) | $step]" >lines
    jq -c '{kind: "symbol", function: "f", line: 10, optimized: true,
      locations: ([{offset: 0}, {offset: 1, calls: [{function: "g"}]}] + map({offset: (. + 30)}))}' lines >new
    { printf 'f:9000:9\n 3: 9 g:9\n'; jq -r '.[] | " \(.): 9"' lines; } >stale
    ingest stale | match --symbols new --no-infer | jq '.lines | length > 60'
  done | prints 'true\nfalse'
}
