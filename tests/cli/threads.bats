#!/usr/bin/env bats
# Each path that has threads gives what one thread gives. make check-tsan runs these too.

load helper

# same_with_threads COMMAND...
same_with_threads() {
  "$@" -j1 >one
  [ -s one ]
  "$@" -j4 >four
  cmp one four
}

@test "merge, of native files and of every kind of record" {
  mkdir native streams
  for seed in {1..8}; do
    python3 "$BATS_TEST_DIRNAME/random_samples.py" "$seed" nested >"native/$seed"
    ingest "native/$seed" "$DATA/streams/1.interned.jsonl" | demangle >"streams/$seed"
  done
  same_with_threads merge --text native
  same_with_threads merge streams native
  same_with_threads merge streams native --shard 1/2
  echo 'f:1' >native/bad
  same_with_threads merge streams native --failure-mode warn
}

@test "merge, of the raw profiles of several programs" {
  mkdir runs
  for i in {1..20}; do
    for name in ir-a ir-b vtables-a temporal-a with-library-a; do cp "$DATA/instr/$name.profraw" "runs/$i-$name"; done
  done
  merge --instr runs -o runs/indexed
  same_with_threads merge --instr runs
  head -c 700 "$DATA/instr/ir-a.profraw" >runs/cut
  same_with_threads merge runs --failure-mode warn
}

@test "demangle --text" {
  seq 100000 | sed 's/.*/_ZN3app4stepILi&EEEvv and text/' >text
  same_with_threads demangle --text text
}

@test "ingest, of many remarks" {
  for _ in {1..50}; do cat "$DATA"/remarks/1-six-kinds/*.yaml; done >some.yaml
  for _ in {1..40}; do cat some.yaml; done >many.yaml
  same_with_threads ingest many.yaml
  sort one | uniq -c | awk '{ print $1 }' | uniq | prints 2000
  echo '--- !Missed' >>many.yaml
  fails 1 "many.yaml:$(wc -l <many.yaml): expected '...'" ingest many.yaml -j4
}

@test "the filters that read a long stream, and write one" {
  python3 "$BATS_TEST_DIRNAME/random_samples.py" 1 nested >native
  for i in {1..60}; do ingest native "$DATA/streams/1.jsonl" | sed "s/\"function\":\"/&n$i./g"; done >long
  (($(wc -c <long) > 600000))
  intern long >interned
  for stream in long interned; do
    same_with_threads merge "$stream"
    same_with_threads demangle "$stream"
    same_with_threads hint-report --format jsonl "$stream"
  done
  same_with_threads intern long
  same_with_threads summary long
  same_with_threads compare long interned
}

@test "ingest, of many sample profiles" {
  mkdir fleet
  for seed in {1..8}; do python3 "$BATS_TEST_DIRNAME/random_samples.py" "$seed" nested >"fleet/$seed"; done
  seq 400000 | sed 's/.*/large&:1:1/' >fleet/4-large
  same_with_threads ingest fleet
  echo ' 1: bad' >>fleet/6
  for threads in 1 4; do
    fails 1 'fleet/6:' ingest fleet -j$threads
    cp "$BATS_TEST_TMPDIR/stdout" $threads
  done
  cmp 1 4
}

@test "symbols, of files and of a compilation database" {
  for i in {1..6}; do
    echo "int f$i() { return $i; }" >"$i.cpp"
    compile -c "$i.cpp" -MJ "$i.json"
  done
  echo "[$(cat ./*.json)]" >database
  same_with_threads symbols . database
  symbols -j4 . database --cache cache | cmp - one
  same_with_threads symbols . database --cache cache
}

@test "render" {
  for i in {1..40}; do
    echo 'int a;' >"$i.c"
    echo "{\"kind\":\"remark\",\"type\":\"missed\",\"function\":\"f\",\"file\":\"$i.c\",\"line\":1}"
  done >stream
  render -j1 stream -o one
  render -j40 stream -o four
  diff -r one four
}

@test "match, of samples and of counters" {
  sed s/v1/v2/ "$DATA/instr/tally.cpp" | sed 's/size > 0/size > 1/' >new.cpp
  front_end "$DATA/instr/tally.cpp" -o old.bc
  front_end new.cpp
  compile "$DATA/instr/tally.cpp" -fprofile-generate -o old
  LLVM_PROFILE_FILE=raw ./old
  write samples '_ZN2v14scanERNS_5TallyEPKc:9:1\n 3: 9\n_ZN2v14markERNS_5TallyEc:4:1\n 1: 4'
  ingest raw samples -o stale
  same_with_threads symbols --instr old.bc new.bc
  symbols --instr old.bc -o old.symbols
  symbols --instr new.bc -o new.symbols
  same_with_threads match stale --old-symbols old.symbols --symbols new.symbols
}
