#!/usr/bin/env bats
# The commands that the README and profpipe(7) show.

load helper

# The files that they speak of.
project() {
  cp -r "$DATA/demo/app.cpp" "$DATA/fleet" .
  cp "$DATA/demo/stored/app" .
  zstd -qd "$DATA/demo/stored/a.data.zst" -o perf.data
  sed -i s/hail/collatz/ app.cpp
  front_end app.cpp
  mkdir build contexts runs
  cp "$DATA"/instr/ir-[ab].profraw runs
  compile -c app.cpp -fsave-optimization-record -o build/app.o
  cp -r build main-build
  write contexts/main.yaml 'Contexts: [{Guid: 15822663052811949562, TotalRootEntryCount: 1, Counters: [1]}]'
  llvm-profdata merge "$DATA/memprof/site.yaml" -o app.memprofdata
  merge --sample fleet -o app.afdo
  ingest app.afdo | match --symbols <(symbols app.bc) --report why.jsonl >/dev/null
}

# literal FROM TO: the displays of profpipe(7) between two headings.
literal() {
  sed -n "/^$1/,/^$2/p" "$ROOT/man/profpipe.7" | sed -n '/^\.Bd/,/^\.Ed/{/^\./d; s/\\e/\\/g; p}'
}

@test "the README's commands run" {
  project
  mkdir bin
  cp "$ROOT/bin/profpipe" bin
  for filter in $(basename -s .cpp "$ROOT"/src/*.cpp); do ln -s "$(command -v "$filter")" bin; done
  # shellcheck disable=SC2016
  sed -n '/^```sh/,/^```/{/^```/d; p}' "$ROOT/README.md" >commands
  PATH=$PWD/bin:$PATH bash -eo pipefail commands >output
  grep 'Recommended' output
  tail -1 output | prints 'hail::length(long)'
  [ -s html/samples.html ]
}

@test "each of the ten recipes gives something" {
  project
  literal '.Sh RECIPES' '.Sh COMMAND' | awk '/^#/ { ++n } { print >("recipe-" n) }'
  for n in {1..10}; do
    rm -f lean.afdo
    bash -eo pipefail "recipe-$n" >output
    [ -s output ] || [ -s lean.afdo ]
  done
  prints 100 <output
  [ ! -e recipe-11 ]
}

@test "the workflows run, from the profiles on" {
  project
  literal '.Ss Instrumented profiles' '.Ss Repairing an' | bash -eo pipefail
  llvm-profdata show app.profdata | grep -Fx 'Total functions: 2'
  # The stored recording stands in for a fresh one.
  cp "$DATA/demo/stored/app" .
  literal '.Ss Sample profiles' '.Ss Repairing the' | grep -vE '^perf | -o app$' | bash -eo pipefail
  [ -s html/matches.html ]
  cp "$DATA/memprof/cache.cpp" app.cpp
  literal '.Ss MemProf' '.Ss From Make' | bash -eo pipefail | grep -E '^ +14,500 .* in all$'
  [ -s app.ctxprof ]
}

@test "the guide repairs an instrumented profile" {
  cp "$DATA/instr/tally.cpp" .
  clang++ -O2 -fprofile-generate tally.cpp -o app
  LLVM_PROFILE_FILE=raw ./app
  merge --instr raw -o app.profdata
  mkdir build
  jq -n '[{directory: env.PWD, command: "clang++ -O2 -c tally.cpp", file: "tally.cpp"}]' >build/compile_commands.json
  literal '.Ss Repairing an' '.Ss In place' | sed 's|^# After.*|sed -i s/v1/v2/ tally.cpp|' | bash -eo pipefail
  llvm-profdata show --function _ZN2v24scan repaired.profdata | grep -Fx 'Functions shown: 1'
  [ -s html/counters.html ]
}

# display HEADING N: runs the Nth display after a heading of the guide.
display() {
  sed -n "/^.Ss $1/,\$p" "$ROOT/man/profpipe.7" |
    awk -v wanted="$2" '/^\.Ed/ { inside = 0 } inside && n == wanted; /^\.Bd/ { inside = ++n }' |
    sed 's/\\e/\\/g' | bash -eo pipefail
}

@test "the guide renders a CMake project's remarks, and gates a change, with clang and with GCC" {
  write CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)\nproject(app CXX)\nadd_library(app src/app.cpp)'
  mkdir src
  git init -q
  for compiler in clang++ g++; do
    rm -rf build
    write src/app.cpp 'int far(int);\nint f(int n) {\n  return n;\n}'
    git add src
    git tag -f main "$(git write-tree)"
    CXX=$compiler display 'Optimization remarks' 1
    ingest build/ -o main.jsonl
    sed -i 's/return n/return far(n) + 1/' src/app.cpp
    cmake --build build
    sed -n '/^# For a change/,/^exit/{s/\\e/\\/; s/base.jsonl.zst/main.jsonl/; p}' "$ROOT/man/profpipe.7" >gate
    fails 3 '1 new missed optimization' bash gate
    jq -r '.runs[0].results[].locations[0].physicalLocation.artifactLocation.uri' changes.sarif | prints src/app.cpp
    grep -F 'return far(n)' changes/files/app.cpp-*
  done
}

@test "the guide's routes to symbols work for a linked binary and for CMake" {
  write app.cpp 'volatile int x, y;\nint main() {\n  x = 1;\n}'
  write old.afdo 'main:9:1\n 1: 9'
  git init -q
  git add app.cpp
  git tag v1 "$(git write-tree)"
  write app.cpp 'volatile int x, y;\nint main() {\n  y = 2;\n  x = 1;\n}'
  mkdir build
  compile app.cpp -o build/app
  display 'Repairing the' 1
  ingest new.afdo | emit --format text | prints 'main:9:1\n 2: 9'
  write CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)\nproject(app CXX)\nadd_executable(app app.cpp)'
  display 'Repairing the' 2
  jq -c '[.function, has("blocks")]' app.symbols | prints '["main",true]'
}

@test "the guide's routes to symbols and to remarks work for cargo" {
  cargo --version || skip 'cargo is not installed'
  mkdir src
  write Cargo.toml '[package]\nname = "app"\nversion = "0.1.0"'
  write src/main.rs 'fn main() {\n  std::process::exit(3);\n}'
  display 'Repairing the' 3
  jq -c 'select(.function | test("3app4main")) | [.optimized, has("blocks")]' app.symbols | prints '[null,true]'
  display 'Optimization remarks' 2
  grep -F 'process::exit(3)' html/files/main.rs-*
}
