#!/usr/bin/env bats
# symbols on a compilation database.

load helper

# A clang that notes each source that it compiles in the file $LOG.
logging_compiler() {
  export LOG=$PWD/log
  cat >logging-clang <<'END'
#!/bin/sh
for word; do case $word in *.c) basename "$word" >>"$LOG" ;; esac; done
exec clang "$@"
END
  chmod +x logging-clang
}

# database COMMAND...: writes db.json. The last word of each command is its source.
database() {
  jq -n '[$ARGS.positional[] | {directory: env.PWD, command: ., file: split(" ")[-1]}]' --args "$@" >db.json
}

functions() {
  symbols "$@" | jq -r .function | xargs
}

# recompiles SOURCES: a run with the cache compiles just these, and gives what a run without does.
recompiles() {
  : >log
  symbols db.json --cache cache -o cached
  sort log | xargs | prints "$1"
  symbols db.json | cmp - cached
}

snapshot() {
  find "$1" -printf '%p %s %T@\n' | sort
}

cmake_project() {
  mkdir -p 'my app/lib'
  cat >'my app/CMakeLists.txt' <<'END'
cmake_minimum_required(VERSION 3.16)
project(app C CXX ASM)
configure_file(config.h.in config.h)
add_subdirectory(lib)
add_executable(app main.cpp start.s)
target_include_directories(app PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(app PRIVATE "GREETING=\"it's me\"")
target_precompile_headers(app PRIVATE <cstdio>)
target_link_libraries(app scale)
END
  write 'my app/lib/CMakeLists.txt' 'add_library(scale scale.c)'
  write 'my app/lib/scale.c' 'static int twice(int n) { return 2 * n; }\nint scale(int n) {\n  return twice(n);\n}'
  write 'my app/config.h.in' '#define NAME @PROJECT_NAME@'
  write 'my app/start.s' '.section .note.GNU-stack,"",%progbits'
  cat >'my app/main.cpp' <<'END'
#include "config.h"
extern "C" int scale(int);
int NAME(int n) { return std::puts(GREETING) + scale(n); }
int main(int n, char**) { return NAME(n); }
END
  local flags='-O2 -g -fdebug-info-for-profiling -Werror -gsplit-dwarf -fsave-optimization-record -ftime-trace'
  CC=clang CXX=clang++ CFLAGS=$flags CXXFLAGS=$flags cmake -S 'my app' -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
}

@test "a CMake project gives the functions of its binary, built or not, and is left untouched" {
  cmake_project
  warns 'skipped 1 command for other languages' symbols build/compile_commands.json >unbuilt
  cmake --build build
  snapshot build >before
  mkdir tmp
  TMPDIR=$PWD/tmp symbols build/compile_commands.json | cmp - unbuilt
  snapshot build | diff before -
  rmdir tmp

  local identity='select(.line) | [.function, .guid, .line]'
  jq -c "$identity" unbuilt | sort | diff - <(symbols build/app | jq -c "$identity" | sort)
  jq -c 'select(.function == "scale") | [.optimized, .locations[].calls[]?.function]' unbuilt | prints '[null,"twice"]'
}

@test "a command gives what its front-end bitcode gives" {
  cp "$DATA/match/old.cpp" .
  front_end old.cpp -o old.bc
  symbols old.bc | jq -c 'del(.module, .body)' >expected
  write flags '-std=c++17 -O2'
  for flags in '' '-g -flto=thin' '-flto -ffat-lto-objects' '-fprofile-sample-use=missing.afdo' \
    '--coverage -save-temps -MD -MF old.d' '-Wp,-MMD,old.d -S'; do
    database "ccache clang++ @flags $flags -c -o old.o old.cpp"
    symbols db.json | jq -c 'del(.module, .body)' | diff expected -
  done
  echo * | prints 'db.json expected flags old.bc old.cpp'
}

@test "a build with probes keeps its unique names" {
  write a.c 'static int own(int n) { return n * n; }\nint f(int n) { return own(n); }'
  for compiler in clang clang-14; do
    "$compiler" -fpseudo-probe-for-profiling -c a.c
    database "$compiler -O2 -fpseudo-probe-for-profiling -c a.c"
    functions db.json | prints "$(llvm-nm --just-symbol-name a.o | xargs)"
  done
}

@test "a command is run once, and a source with two commands gives two modules" {
  write a.c 'int NAME(void) { return 1; }'
  database 'clang -DNAME=f -c -o 1.o a.c' 'clang -DNAME=f -c -o 2.o a.c' 'clang -DNAME=g -c a.c' 'clang -o app 1.o'
  symbols db.json | jq -r '.function + " " + .module' | prints "f $PWD/a.c\ng $PWD/a.c (2)"
}

@test "commands are run only from a database that is named" {
  logging_compiler
  write a.c 'int f(void) { return 1; }'
  database './logging-clang -c a.c'
  mkdir build
  mv db.json build/compile_commands.json
  warns "to run the build's commands, name build/compile_commands.json" symbols build | cmp - /dev/null
  fails 1 'run only if it is named' symbols <build/compile_commands.json
  [ ! -e log ]
  functions - <build/compile_commands.json | prints f
  functions <(jq 'map(select(.file == "a.c"))' build/compile_commands.json) | prints f
}

@test "each command that fails is named, and the output does not pass for whole" {
  write a.c 'int f(void) { return 1; }'
  write b.c '\n#include "generated.h"'
  write c.c 'int g(void) { return 1; }'
  database 'clang -c a.c' 'clang -c b.c' 'cd . && clang -c a.c' 'clang -c c.c'
  run -1 --separate-stderr symbols db.json
  jq -r '.function // .kind' <<<"$output" | prints 'f\ng\nerror'
  # shellcheck disable=SC2154
  diff - <(echo "${stderr//$PWD/.}") <<'END'
symbols: warning: cannot compile ./b.c: clang exited with status 1: b.c:2:10: fatal error: 'generated.h' file not found
symbols: warning: cannot compile ./a.c: expected a single command, found the shell's '&&'
symbols: 2 of 4 commands failed, so the symbols are incomplete
END
  echo kept >out
  fails 1 incomplete symbols db.json -o out
  prints kept <out
}

@test "a compiler that is missing or is not clang is refused, and can be replaced" {
  write a.c 'int f(void) { return 1; }'
  database 'no-such-clang -c a.c'
  fails 1 "the compiler 'no-such-clang' is not on the PATH" symbols db.json
  database 'g++ -c a.c'
  fails 1 'g++ is not clang' symbols db.json
  functions db.json --compiler clang | prints _Z1fv
}

@test "the cache compiles only what has changed" {
  logging_compiler
  mkdir first second sub
  write 'second/a b.h' '#define NAME f'
  write a.c '#include "a b.h"\nint NAME(void) { return 1; }'
  write b.c 'int g(void) { return 1; }'
  local a="$PWD/logging-clang -Ifirst -Isecond -c a.c" b="$PWD/logging-clang -c b.c"
  database "$a" "$b"
  recompiles 'a.c b.c'
  touch a.c
  recompiles ''
  write b.c 'int h(void) { return 1; }'
  recompiles b.c

  # A header changes, but keeps its size and date.
  cp -p 'second/a b.h' dated
  write 'second/a b.h' '#define NAME k'
  touch -r dated 'second/a b.h'
  recompiles a.c
  # A new header hides the old one.
  write 'first/a b.h' '#define NAME m'
  recompiles a.c
  database "$a" "${b/-c b/-O1 -c b}"
  recompiles b.c
  # The database gains a first entry in another directory.
  write sub/c.c 'int n(void) { return 1; }'
  jq '[{directory: "sub", arguments: [env.PWD + "/logging-clang", "c.c"], file: "c.c"}] + .' db.json >more.json
  mv more.json db.json
  recompiles c.c
  echo '# A new version.' >>logging-clang
  recompiles 'a.c b.c c.c'
  truncate --size=-9 cache/*
  recompiles 'a.c b.c c.c'
  recompiles ''
}

@test "a cache that cannot be written is not blamed on a command" {
  write a.c 'int f(void) { return 1; }'
  database 'clang -c a.c'
  symbols db.json --cache cache >/dev/null
  entry=$(echo cache/*)
  rm "$entry"
  mkdir "$entry"
  fails 1 "symbols: $entry: cannot open" symbols db.json --cache cache
}

@test "commands run side by side, and their records keep the database's order" {
  write a.c 'int f(void) { return 1; }'
  write b.c 'int g(void) { return 1; }'
  mkfifo baton
  cat >relay <<'END'
#!/bin/sh
clang "$@" || exit
case "$*" in *a.c*) cat baton ;; *b.c*) : >baton ;; esac
END
  chmod +x relay
  database './relay -c a.c' './relay -c b.c'
  timeout 60 symbols -j2 db.json | jq -r .function | prints 'f\ng'
}

@test "a run that is killed leaves no compiler and no temporary file" {
  mkdir tmp
  mkfifo a.c
  database 'clang -c a.c'
  TMPDIR=$PWD/tmp symbols db.json 3>&- &
  exec 5>a.c # This returns once clang has opened its source.
  kill -KILL $!
  timeout 60 sh -c 'until rmdir tmp; do sleep 0.05; done'
  timeout 60 sh -c 'trap "" PIPE; while env echo >&5; do sleep 0.05; done'
}

@test "a bad database is named, and none of it is run" {
  logging_compiler
  write a.c 'int f(void) { return 1; }'
  database './logging-clang -c a.c'
  head -n 4 db.json >cut.json
  jq '. + [{directory: "/", file: "b.c"}]' db.json >partial.json
  write empty.json '[]'
  fails 1 'cut.json:4: bad compilation database' symbols cut.json
  fails 1 'partial.json: entry 2: expected "arguments" or "command"' symbols partial.json
  fails 1 'empty.json: expected compile commands, found none' symbols empty.json
  [ ! -e log ]
}
