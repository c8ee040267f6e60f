#!/usr/bin/env bats
# The one rule for source paths, on real builds.

load helper

# A CMake project in ./app, with two files of one name, built in ./app/build.
build_project() {
  mkdir -p app/{src,lib,include}
  write app/include/twice.h 'int far(int);\nstatic inline int twice(int n) { return far(n) * 2; }'
  write app/src/util.c '#include "twice.h"\nint in_src(int n) { return twice(n); }'
  write app/lib/util.c '#include "twice.h"\nint in_lib(int n) { return twice(n); }'
  write app/lib/CMakeLists.txt 'add_library(lib OBJECT util.c)'
  write app/CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)\nproject(app C)\ninclude_directories(include)
add_subdirectory(lib)\nadd_library(app OBJECT src/util.c)'
  cmake -S app -B app/build -DCMAKE_C_FLAGS='-O2 -g1 -fsave-optimization-record' "$@" >/dev/null
  cmake --build app/build >/dev/null
}

pages() {
  find "$1/files" -type f | sed 's,.*/,,; s/-.*//; /CompilerId/d' | sort
}

@test "a CMake project renders with all its sources and no flags" {
  build_project -DCMAKE_C_COMPILER=clang
  ingest app/build >stream
  jq -r 'select(.function == "in_lib" and .pass == "prologepilog") | .file, .path' stream |
    prints "lib/util.c\n$(pwd -P)/app/lib/util.c"
  render stream -o html 2>&1 | cmp - /dev/null
  pages html | prints 'twice.h\nutil.c\nutil.c'
  ingest --build-dir app/build app/build | jq -r 'select(.function != "main").file // empty' | sort -u |
    prints 'app/include/twice.h\napp/lib/util.c\napp/src/util.c'
}

@test "a build in the source tree equals one outside it, although its paths are shorter" {
  build_project -DCMAKE_C_COMPILER=clang
  ingest app/build >outside
  mv app/build moved
  cmake -S app -B app -DCMAKE_C_FLAGS='-O2 -g1 -fsave-optimization-record' -DCMAKE_C_COMPILER=clang >/dev/null
  cmake --build app >/dev/null
  ingest app | compare outside - | cmp - /dev/null
  ingest app --build-dir app | jq -r 'select(.function == "in_lib" and .pass == "prologepilog").file' | prints app/lib/util.c
}

@test "the compilation database tells where each file was compiled" {
  mkdir one two objects
  for directory in one two; do
    write "$directory/util.c" "int far(int);\nint $directory(int n) { return far(n) + 1; }"
    (cd "$directory" && clang -O2 -g1 -c util.c -o "../objects/$directory.o" -MJ entry -fsave-optimization-record)
  done
  echo "[$(cat one/entry two/entry)]" >objects/compile_commands.json
  ingest objects | render -o html 2>&1 | cmp - /dev/null
  grep -l 'int one' html/files/* | wc -l | prints 1
  grep -l 'int two' html/files/* | wc -l | prints 1
  echo '[{' >objects/compile_commands.json
  warns 'it is not used to find sources' ingest objects | jq -s 'any(.path)' | prints false
}

@test "dots after a link leave its target, and two spellings share a page" {
  mkdir -p usr/{bin,include}
  ln -s usr/bin bin
  echo 'int marker;' >usr/include/a.h
  for file in "$PWD/bin/../include/a.h" usr/include/a.h; do
    echo "{\"kind\":\"remark\",\"type\":\"missed\",\"function\":\"f\",\"file\":\"$file\",\"line\":1}"
  done | render -o html 2>&1 | cmp - /dev/null
  pages html | prints a.h
}
