#!/usr/bin/env bats
# MemProf profiles through ingest, merge and emit.

load helper

SITE=$DATA/memprof/site.yaml

# context SIZE FIELDS FRAME...: a record. A frame is a name, with ! if it is inlined.
context() {
  jq -cn --argjson size "$1" --argjson more "{$2}" '
    {kind: "memprof", alloc_count: 1, total_size: $size, total_lifetime: 5, total_lifetime_access_density: 7} + $more
    + {frames: [$ARGS.positional[] | {function: rtrimstr("!"), offset: 1, column: 2, inline: endswith("!")}]}' --args "${@:3}"
}

@test "YAML and each indexed version give the same contexts, with clang's hashes" {
  ingest "$SITE" | jq -r '[.total_size, .frames[].function] | join(" ")' |
    prints '900 _Z4makev _Z4loadv\n100 _Z4makev _Z5servev'
  ingest "$SITE" | emit --format memprof-yaml -o ours.yaml
  llvm-profdata merge ours.yaml -o a
  llvm-profdata merge "$SITE" -o b
  ingest a | merge | cmp - <(ingest b | merge)
  for version in 2 3 4; do
    llvm-profdata merge "$SITE" --memprof-version=$version -o indexed
    ingest indexed | emit --format memprof-yaml | cmp - <(ingest "$SITE" | emit --format memprof-yaml)
    ingest indexed | emit --format memprof --memprof-version $version | ingest | cmp - <(ingest indexed | merge)
  done
}

@test "YAML may have a BOM, CRLF, no marker, no last line break, and several documents" {
  (printf '\xef\xbb\xbf' && sed '1d; s/$/\r/' "$SITE" | head -c -2) | ingest | cmp - <(ingest "$SITE")
  cat "$SITE" "$SITE" | ingest | cmp - <(ingest "$SITE" "$SITE")
}

@test "malformed YAML is an error with its line" {
  sed 's/Column: 7/Colum: 7/' "$SITE" >key.yaml
  fails 1 "key.yaml:12: missing required key 'Column'" ingest key.yaml
  head -c 300 "$SITE" >cut.yaml
  fails 1 'cut.yaml:' ingest cut.yaml
  sed '$d' "$SITE" | cat - <(sed 1,3d "$SITE") >twice.yaml
  fails 1 'expected one record for each GUID, found two for _Z4makev' ingest twice.yaml
}

@test "an inlined context is one record, also when a function is inlined into itself" {
  (context 1 '' f! g! main && context 2 '' f! f main && context 2 '"ordinal":1' f! f main) >stream
  emit --format memprof stream -o indexed
  llvm-profdata show --memory indexed | grep -c 'TotalSize:' | prints 7
  ingest indexed | jq -c '[.total_size, .ordinal]' | sort | prints '[1,0]\n[2,0]\n[2,1]'
}

@test "merge sums, keeps the least and the greatest, and weighs only sums" {
  context 10 '"min_size":4,"max_size":6,"total_access_count":3' f main >a
  (context 30 '"min_size":2,"max_size":5' f! main && context 1 '"ordinal":1' f main) >b
  merge --weighted-input=3,a b |
    jq -c '[.ordinal, .alloc_count, .total_size, .min_size, .max_size, .total_access_count, .frames[0].inline]' |
    prints '[0,4,60,2,6,null,true]\n[1,1,1,null,null,null,null]'
}

@test "order, grouping and threads do not change a sum" {
  for seed in 1 2 3; do
    python3 "$BATS_TEST_DIRNAME/random_sites.py" $seed $seed.yaml /dev/null
    ingest $seed.yaml >$seed
  done
  merge -j1 1 2 3 >expected 2>/dev/null
  merge -j3 3 <(tac 1) 2 2>/dev/null | cmp - expected
  merge 2 3 2>/dev/null | intern | merge - 1 2>/dev/null | cmp - expected
}

@test "a count past 32 bits keeps its means" {
  context 8 '"alloc_count":8589934590,"total_lifetime":17179869180' f >stream
  warns 'scaled down' emit --format memprof stream | ingest |
    jq -c '[.total_size, .total_lifetime / .alloc_count]' | prints '[8,2]'
}

@test "calls that no context implies survive, and callees ask for version 4" {
  sed '$d' "$SITE" >calls.yaml
  printf '  - GUID: main\n    CallSites:\n      - Frames:\n          - %s\n        CalleeGuids: [ 0x7 ]\n' \
    '{ Function: main, LineOffset: 9, Column: 1, IsInlineFrame: false }' >>calls.yaml
  ingest calls.yaml | emit --format memprof -o indexed
  ingest indexed | jq -c 'select(.kind == "memprof-call") | [.frames[].offset, .callees[].guid]' | prints '[9,"7"]'
  llvm-profdata show --memory indexed | grep -c 'Frames:' | prints 3
}

@test "joined profiles and empty input are refused" {
  llvm-profdata merge "$SITE" -o indexed
  fails 1 'another profile starts at byte' ingest <(cat indexed indexed)
  fails 2 '--no-function does not apply to this format' emit --format memprof --no-function f
  fails 1 'no MemProf contexts; --allow-empty' emit --format memprof -o out /dev/null
  emit --format memprof-yaml --allow-empty /dev/null | ingest | cmp - /dev/null
  fails 1 'found a MemProf profile in YAML; pipe it through ingest' hint-report "$SITE"
}

@test "every --binary is used: the libraries of one run, and the programs of several" {
  local flags=(-gmlt -fdebug-info-for-profiling -fno-omit-frame-pointer -fmemory-profile -Xlinker --build-id)
  write arena.cpp 'int *arena(int n) { return new int[n]; }'
  clang++ "${flags[@]}" -fPIC -shared arena.cpp -o libarena.so
  for size in 10 20; do
    write "p$size.cpp" "int *arena(int);\nint main() { delete[] arena($size); delete new short; }"
    clang++ "${flags[@]}" "p$size.cpp" ./libarena.so -o "p$size"
    MEMPROF_OPTIONS=log_path=raw$size "./p$size"
  done
  stacks() { jq -r '[.total_size, .frames[].function] | join(" ")' | sort; }
  ingest raw* --binary p10 --binary libarena.so --binary p20 | stacks |
    prints '2 main\n2 main\n40 _Z5arenai main\n80 _Z5arenai main'
  warns 'p20: no raw MemProf profile has its build ID' ingest raw10.* --binary p10 --binary p20 | stacks |
    prints '2 main\n40 main'
  warns "the program's frames are left out" ingest raw20.* --binary p10 --binary libarena.so | stacks |
    prints '80 _Z5arenai'
  llvm-strip libarena.so -o stripped.so
  warns 'stripped.so: no line tables' ingest raw10.* --binary p10 --binary stripped.so
  ingest raw10.* --binary stripped.so --binary libarena.so --binary p10 | stacks | prints '2 main\n40 _Z5arenai main'
  fails 1 "no --binary has its program's build ID" ingest raw20.* --binary p10 --binary "$(command -v opt)"
}
