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
