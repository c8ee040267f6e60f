#!/usr/bin/env bats
# match on MemProf profiles.

load helper

# symbol NAME LINE CALL...: each call is OFFSET:COLUMN:CALLEE.
symbol() {
  jq -cn --arg name "$1" --argjson line "$2" '$ARGS.positional | map(split(":")) |
    {kind: "symbol", function: $name, file: "a.cpp", line: $line,
     locations: map({offset: (.[0] | tonumber), calls: [{function: .[2]}]}),
     calls: map({offset: (.[0] | tonumber), column: (.[1] | tonumber), function: .[2]})}' --args "${@:3}"
}

# context BYTES FRAME...: each frame is FUNCTION:OFFSET:COLUMN, from the allocation outwards.
context() {
  jq -cn --argjson bytes "$1" '{kind: "memprof", alloc_count: 1, total_size: $bytes, total_lifetime: 1,
    total_lifetime_access_density: 1, frames: ($ARGS.positional | map(split(":") |
    {function: .[0], offset: (.[1] | tonumber), column: (.[2] | tonumber)}))}' --args "${@:2}"
}

stacks() {
  jq -r '"\(.total_size) " + (.frames | map("\(.function):\(.offset):\(.column)") | join(" "))' | sort
}

cold_bytes() {
  compile -c new.cpp -fmemory-profile-use="$1" -mllvm -memprof-report-hinted-sizes \
    -mllvm -memprof-ave-lifetime-cold-threshold=1 2>&1 | sed -n 's/.*hash \([0-9]*\) .* type cold: /\1 /p' | sort -u
}

@test "clang hints the same contexts cold as with a fresh profile" {
  cp "$DATA/memprof/cache.cpp" old.cpp
  sed -e 's/^void\* volatile/namespace cache {\n&/; s/^int main() {/}\nusing namespace cache;\n&\n  usleep(1);\n/' \
    -e 's/size_t size/unsigned size/; s/{ return/{\n\n  return/; s/^  kept/      kept/' old.cpp >new.cpp
  for version in old new; do
    compile $version.cpp -fmemory-profile -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer \
      -fno-optimize-sibling-calls -Wl,--build-id -o $version
    MEMPROF_OPTIONS=log_path=stdout ./$version >$version.raw
    ingest $version.raw --binary $version | emit --format memprof -o $version.data
    front_end $version.cpp
    symbols $version.bc -o $version.symbols
  done
  cold_bytes new.data >expected
  grep -E ' 4000$' expected
  cold_bytes old.data | cmp - /dev/null

  ingest old.data | warns '0.0% of the bytes fitted the new build, and 100.0% do now' \
    match --old-symbols old.symbols --symbols new.symbols | emit --format memprof -o repaired.data
  cold_bytes repaired.data | diff expected -
  ingest old.raw --binary old | match --symbols new.symbols | emit --format memprof -o repaired.data
  cold_bytes repaired.data | diff expected -
  ingest new.raw --binary new | merge -o fresh.jsonl
  match fresh.jsonl --symbols new.symbols | cmp - fresh.jsonl
}

@test "calls of one function keep their order when they move onto each other's places" {
  context 1 make:0:9 main:1:3 >profile
  context 2 make:0:9 main:2:3 >>profile
  symbol make 1 1:5:_Znam >new
  symbol main 5 2:3:make 3:3:make >>new
  match profile --symbols new | stacks | prints '1 make:1:5 main:2:3\n2 make:1:5 main:3:3'
}

@test "a diff tells which of several equal calls is new" {
  context 1 make:0:9 main:1:3 >profile
  context 2 make:0:9 main:2:3 >>profile
  symbol make 1 0:9:_Znam >new
  symbol main 2 1:3:make 2:3:make 3:3:make >>new
  write old.cpp 'make() { new; }\nint main() {\n  make(cold);\n  make(hot);\n}'
  write new.cpp 'make() { new; }\nint main() {\n  make(other);\n  make(cold);\n  make(hot);\n}'
  diff -u --label a/a.cpp --label b/a.cpp old.cpp new.cpp >changes || true
  match profile --symbols new --diff changes | stacks | prints '1 make:0:9 main:2:3\n2 make:0:9 main:3:3'
}

@test "a call that is gone is not taken for the one that now has its place" {
  context 1 make:0:9 main:1:3 >profile
  symbol make 1 0:9:_Znam >old
  symbol main 5 1:3:make 2:3:other >>old
  symbol make 1 0:9:_Znam >new
  symbol main 5 1:3:other >>new
  warns 'and 0.0% do now' match profile --old-symbols old --symbols new | stacks | prints '1 make:0:9 main:1:0'
  fails 3 'only 0% of the bytes fit' match profile --old-symbols old --symbols new --fail-below 50
}

@test "with names alone, frames are renamed and keep their places" {
  context 1 _Z4makem:0:9 main:1:3 >profile
  write names 'main\n_Z4makej'
  warns 'names has no columns of calls' match profile --symbols names | stacks | prints '1 _Z4makej:0:9 main:1:3'
}
