#!/usr/bin/env bash
# Each test runs in an empty directory of its own, with the filters and LLVM 22 on the PATH.

bats_require_minimum_version 1.5.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
export ROOT DATA=$ROOT/tests/data SHARED=${SHARED:-$ROOT/../shared} LC_ALL=C
export PATH=${PROFPIPE_BIN:-$ROOT/bin}:${LLVM_BIN:-/usr/lib/llvm-22/bin}:$PATH

setup() {
  set -o pipefail
  mkdir "$BATS_TEST_TMPDIR/work"
  cd "$BATS_TEST_TMPDIR/work" || return
}

# prints TEXT: standard input is TEXT, with its backslash escapes, and a line break.
prints() {
  diff -u <(printf '%b\n' "$1") -
}

# fails STATUS MESSAGE COMMAND...: the command exits so, and MESSAGE is part of what it says.
fails() {
  local status=0
  "${@:3}" >"$BATS_TEST_TMPDIR/stdout" 2>"$BATS_TEST_TMPDIR/stderr" || status=$?
  cat "$BATS_TEST_TMPDIR/stderr" >&2
  ((status == $1)) && grep -qF -- "$2" "$BATS_TEST_TMPDIR/stderr"
}

# warns MESSAGE COMMAND...: the command succeeds, and says MESSAGE. Its output is passed on.
warns() {
  fails 0 "$@" && cat "$BATS_TEST_TMPDIR/stdout"
}

profdata() {
  llvm-profdata merge --sample "$@"
}

# write FILE TEXT: with its backslash escapes, and a line break.
write() {
  printf '%b\n' "$2" >"$1"
}

# compile SOURCE FLAG...: as for profiling. front_end gives the bitcode before any pass.
compile() {
  clang++ -std=c++17 -O2 -g -fdebug-info-for-profiling "$@"
}

front_end() {
  compile -c -emit-llvm -Xclang -disable-llvm-passes "$@"
}

# symbols_of SOURCE: those of the front end, for functions with C names.
symbols_of() {
  write a.cpp "extern \"C\" {\n$1\n}"
  front_end a.cpp -o - | symbols
}
