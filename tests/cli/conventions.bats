#!/usr/bin/env bats
# What holds for every filter.

load helper

filters() {
  basename -s .cpp "$ROOT"/src/*.cpp
}

@test "--help has examples, and --version names the filter" {
  for filter in $(filters); do
    "$filter" --help | grep '^Examples:'
    "$filter" --version | grep -E "^$filter \(profpipe\) [0-9.]+$"
  done
}

@test "a man page describes each option of --help, and no other" {
  for filter in $(filters); do
    "$filter" --help | sed -nE 's/^  (-., |    )--([a-z0-9-]+).*/\2/p' | grep -vxE 'help|version' | sort >help
    sed -nE '/^\.Sh OPTIONS/,/^\.Sh /s/^\.It .*Fl -([a-z0-9-]+).*/\1/p' "$ROOT/man/profpipe-$filter.1" | sort | diff help -
  done
}

@test "an unknown or shortened option is a usage error" {
  for filter in $(filters); do
    fails 2 "$filter: unknown option '--outp'" "$filter" --outp x
    fails 2 "$filter: unknown option '-fancy'" "$filter" -fancy
  done
  fails 2 "--num-threads: expected a whole number from 0 to 1024, found '-1'" merge -j -1
}

@test "the launcher lists and runs the filters" {
  cp "$ROOT/bin/profpipe" "$(command -v merge)" .
  ./profpipe --help | grep '^  merge  *Sum streams'
  ./profpipe merge --text "$DATA/sample/lines.prof" | cmp - "$DATA/sample/lines.prof"
  fails 2 "no filter named 'marge'" ./profpipe marge
}

@test "bash completes filters, options and choices" {
  mkdir bin
  cp "$ROOT/bin/profpipe" "$(command -v merge)" bin
  completions() {
    bash -c 'source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2)); _profpipe "$2"; echo "${COMPREPLY[*]}"' \
      - "$ROOT/scripts/completion.bash" bin/profpipe "$@"
  }
  completions m | prints merge
  completions merge --fail | prints --failure-mode
  completions merge --failure-mode a | prints 'any all'
  completions merge --on-conflict = f | prints 'first fail'
}

@test "-o follows a link, keeps the mode, and leaves no other file" {
  echo old >target
  chmod 640 target
  ln -s target link
  merge --text "$DATA/sample/lines.prof" -o link
  [ -L link ]
  cmp target "$DATA/sample/lines.prof"
  stat -c %a target | prints 640
  find . -mindepth 1 | sort | prints './link\n./target'
}

@test "-o writes into a FIFO and into /dev/stdout" {
  mkfifo fifo
  merge --text "$DATA/sample/lines.prof" -o fifo &
  cmp fifo "$DATA/sample/lines.prof"
  echo first >log
  merge --text "$DATA/sample/lines.prof" -o /dev/stdout >>log
  cat <(echo first) "$DATA/sample/lines.prof" | cmp - log
}

@test "-o compresses, and joined zstd files are read" {
  ingest "$DATA/sample/lines.prof" -o a.zst
  zstd -dc a.zst | cmp - <(ingest "$DATA/sample/lines.prof")
  cat a.zst a.zst | merge | cmp - <(merge --weighted-input=2,"$DATA/sample/lines.prof")
  head -c -3 a.zst >cut.zst
  fails 1 'cut.zst: expected more zstd data' merge cut.zst
}

@test "a full disk is reported" {
  fails 1 '/dev/full: cannot write: No space left' ingest "$DATA/sample/lines.prof" -o /dev/full
}

@test "a closed pipe ends a filter quietly" {
  seq 100000 | sed 's/.*/f&:1:1/' >many.prof
  ingest many.prof 2>stderr | head -1 | jq -r .function | prints f1
  [ ! -s stderr ]
}

@test "a signal leaves the old output and no temporary file" {
  mkdir out
  echo old >out/app.afdo
  mkfifo fifo
  merge --sample fifo -o out/app.afdo &
  exec 5>fifo
  kill -TERM $!
  wait $! || true
  find out -type f | prints out/app.afdo
  prints old <out/app.afdo
}

@test "a failure travels down the pipeline" {
  printf 'f:10:1\n 1: 10\ng:4\n' >bad.prof
  ingest bad.prof >stream || true
  tail -1 stream | jq -r .kind | prints error
  merge stream >merged || true
  fails 1 'merged:1: an earlier filter failed: stream:2: an earlier filter failed: bad.prof:3:' \
    emit --format extbinary merged -o app.afdo
  [ ! -e app.afdo ]
}

# gone COMMAND...: runs the command with a standard output whose reader has already left.
gone() {
  python3 -c 'import os, sys; r, w = os.pipe(); os.close(r); os.dup2(w, 1); os.execvp(sys.argv[1], sys.argv[1:])' "$@"
}

@test "a reader that goes away hides no verdict, and leaves no other output unwritten" {
  echo '{"kind":"remark","type":"missed","pass":"p","name":"N","function":"f"}' >new
  for format in jsonl text; do
    fails 3 '1 new missed optimization' gone compare --format $format --fail-on-regression /dev/null new
  done
  for value in 1 2; do write $value.ll "define weak i32 @f() {\n ret i32 $value\n}"; done
  symbols 1.ll 2.ll >variants
  for format in jsonl text; do
    fails 3 '1 finding' gone weak-audit --format $format --check variants
  done
  ingest "$DATA/sample/lines.prof" >profile
  echo other >names
  fails 3 'which is below 90%' gone match --symbols names profile --report - --fail-below 90
  gone match --symbols names profile --report - -o out
  match --symbols names profile | cmp - out
}

@test "a closed descriptor is not given to a file" {
  printf 'f:1:1\n 1: 1' >warned.prof
  warns 'warning' merge --sample warned.prof -o expected
  merge --sample warned.prof -o actual 2>&-
  cmp expected actual
  fails 1 '<stdout>: cannot write' bash -c 'merge warned.prof >&-'
  fails 1 '<stdin>: cannot read' bash -c 'merge -o actual <&-'
}

@test "two outputs cannot share a file" {
  ingest "$DATA/sample/lines.prof" >profile
  echo other >names
  ln -s x link
  for report in x ./x link; do
    fails 2 'two outputs would go to this one file' match --symbols names profile --report $report -o x
  done
  [ ! -e x ]
  fails 2 'two outputs' bash -c 'match --symbols names profile --report x >x'
  match --symbols names profile --report /dev/null -o /dev/null
}

@test "standard input is given to one reader" {
  ingest "$DATA/sample/lines.prof" >profile
  for second in '-r -' '--prof-sym-list -' - '-r /dev/stdin'; do
    fails 2 'standard input can be read only once' bash -c "cat profile | merge --sample - $second -o out"
  done
  fails 2 'standard input can be read only once' match --symbols - <profile
  [ ! -e out ]
}

@test "a value that is replaced is named" {
  warns "--output takes one value, so 'b' replaces 'a'" merge /dev/null -o a -o b
  [ -e b ]
  merge --weighted-input=1,b --weighted-input=2,b -j1 -j1 2>stderr
  [ ! -s stderr ]
}

@test "response files, empty values and LLVM's spellings are taken" {
  cp "$DATA/sample/lines.prof" 'a b.prof'
  printf '\357\273\277--sample "a b.prof"\r\n@more\r\n' >arguments
  echo '--use-md5=True --remapping-file= -j=0x2' >'more'
  profdata 'a b.prof' --use-md5 -o theirs
  merge @arguments -oours
  cmp theirs ours
  cp 'a b.prof' @more
  merge --text @more | cmp - @more
  echo @loop >loop
  fails 1 '@loop: recursive expansion' merge @loop
  fails 2 '--output: expected a file' merge -o=
}

@test "a list may end its lines in CR, and have no-break spaces" {
  write a.prof 'f:1:1\ng:2:1'
  printf 'f\302\240h\302\240\rg i\r' >renames
  printf '\302\2402,a.prof\ra.prof\302\240\r' >list
  merge --text -f list -r renames | prints 'i:6:3\nh:3:3'
}

@test "a foreign format is named, and never shown as bytes" {
  tar -C "$DATA" -cf a.tar sample
  fails 1 'found a tar archive; unpack it' ingest a.tar
  printf '\3757zXZ\0\0' >a.xz
  fails 1 'found xz data; pipe it through xzcat' merge a.xz
  iconv -t UTF-16 "$DATA/sample/lines.prof" >wide
  fails 1 'found UTF-16 text; pipe it through iconv' summary wide
  /usr/lib/llvm-14/bin/llvm-profdata merge --sample --compbinary "$DATA/sample/lines.prof" -o compact
  fails 1 'found a compact binary sample profile' ingest compact
  printf '\1\2\3\377\n' >noise
  fails 1 'found binary data in no format that profpipe knows' ingest noise
}

@test "zstd's longest window is read" {
  zstd -q --long=31 <"$DATA/sample/lines.prof" >long.zst
  merge --text long.zst | cmp - "$DATA/sample/lines.prof"
}

@test "render waits for another that writes the same directory" {
  mkdir html
  exec 5<html
  flock 5
  ingest "$DATA/sample/lines.prof" >profile
  run timeout 1 render profile 5<&-
  [ "$status" = 124 ]
  [ ! -e html/index.html ]
  exec 5<&-
  render profile
  [ -e html/index.html ]
}
