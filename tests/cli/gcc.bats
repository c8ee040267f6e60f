#!/usr/bin/env bats
# Sample profiles in GCC's format, through ingest and merge.

load helper

PROFILE='outer:27:3\n 1.2: 20 target:15\n 4: inner:7\n  2: 7'

gcc_profile() {
  python3 "$DATA/sample/gcc_profile.py" "$@"
}

@test "the version that llvm-profdata reads gives its bytes, also with an alias and a weight" {
  gcc_profile >plain
  gcc_profile alias >aliased
  ingest plain | emit --format text | prints "$PROFILE"
  profdata plain aliased --weighted-input=3,plain "$DATA/sample/lines.prof" -o theirs
  merge --sample plain aliased --weighted-input=3,plain "$DATA/sample/lines.prof" | cmp - theirs
  ingest aliased | emit --format text | cmp - <(profdata --text aliased)
}

@test "the versions that GCC takes give the same profile" {
  for version in 1 2 3 bytes; do
    gcc_profile $version >in
    merge --text in | prints "$PROFILE"
    ingest <in | emit --format text | prints "$PROFILE"
  done
}

@test "an inlinee without a name is left out, and its caller keeps the total" {
  gcc_profile 2 nameless >in
  warns 'in: left out 1 function without a name' merge --text in | prints 'outer:27:3\n 1.2: 20 target:15'
}

@test "a newer version, a cut file, a bad index and two joined files are refused" {
  gcc_profile 4 >new
  fails 1 "new: expected version 1 to 3 of GCC's sample profiles, found 4" ingest new
  gcc_profile 2 >whole
  head -c 90 whole >short
  fails 1 'short, byte ' merge short
  python3 -c 'import sys; sys.stdout.buffer.write(open("whole", "rb").read().replace(b"\7\0\0\0\3", b"\7\0\0\0\4"))' >index
  fails 1 'expected one of 4 names, found the index 4' merge index
  fails 1 'another profile follows the first' merge <(cat whole whole)
}

@test "a .gcda file is named for what it is" {
  echo 'int main(void) { return 0; }' >a.c
  g++ --coverage -x c a.c -o a
  ./a
  fails 1 'found the counters of a .gcda file' ingest a.gcda
  fails 1 'found the counters of a .gcda file' merge --sample a.gcda -o out
}
