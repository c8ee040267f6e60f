#!/usr/bin/env bats
# Whatever goes wrong, the old output stays whole and nothing else is left.

load helper

prepare() {
  mkdir out
  echo old >out/result
  seq 60000 | sed 's/.*/f&:1:1\n 1: 1/' >many.prof
}

is_untouched() {
  find out -type f | prints out/result
  prints old <out/result
}

# when COMMAND...: waits until it succeeds.
when() {
  for _ in {1..3000}; do
    if "$@"; then return; fi
    sleep 0.01
  done
  false
}

is_writing() {
  [ -n "$(find out -name '.profpipe-*' -size +0)" ]
}

@test "no room for the output" {
  prepare
  ingest many.prof "$DATA/memprof/site.yaml" "$DATA/ctxprof/all.yaml" >stream
  for command in 'ingest many.prof' 'merge --sample many.prof' 'demangle stream' 'intern stream' 'summary stream' \
    'hint-report stream' 'emit --format '{text,pprof,memprof,ctxprof}' stream' "pin-weak $DATA/ctxprof/linkages.ll"; do
    # The message goes through a pipe, which has no limit.
    bash -c "ulimit -f 0; $command -o out/result; echo status \$?" 2>&1 | cat >said
    grep -F 'out/result: cannot write: File too large' said
    grep -Fx 'status 1' said
    is_untouched
    fails 1 'No space left' bash -c "$command >/dev/full"
  done
}

@test "a site that cannot be written leaves the old one" {
  ingest "$DATA/remarks/1-six-kinds" | render -s "$DATA/remarks/1-six-kinds" -o html
  cp -r html before
  bash -c 'ulimit -f 20; render "$0" -o html' "$DATA/streams/1.jsonl" 2>&1 | grep -F 'cannot write: File too large' >said || true
  [ -s said ]
  diff -r before html
}

@test "a closed pipe ends each writer quietly" {
  prepare
  ingest many.prof >stream
  for command in 'ingest many.prof' merge demangle intern 'demangle --text' 'emit --format '{text,folded} 'summary --top 99999'; do
    bash -c "$command" <stream 2>stderr | head -c 1 >/dev/null
    [ ! -s stderr ]
  done
}

@test "a file that cannot be read" {
  prepare
  fails 1 'missing: cannot open' merge many.prof missing -o out/result
  fails 1 '/proc/self/mem: cannot read: Input/output error' ingest many.prof /proc/self/mem -o out/result
  fails 1 'out: cannot read: Is a directory' demangle out -o out/result
  is_untouched
}

@test "a file that shrinks while it is read" {
  prepare
  ingest many.prof >stream
  # demangle stops for its reader long before the end.
  { demangle stream 2>stderr || echo $? >status; } | (read -r && : >stream && tail -1 >last)
  prints 1 <status
  grep -F 'stream: the file shrank while it was read' stderr
  jq -r .kind last | prints error
}

@test "a signal during a write" {
  prepare
  mkfifo fifo
  for signal in INT TERM HUP KILL; do
    env --default-signal=INT,TERM,HUP ingest fifo -o out/result &
    exec 5>fifo
    cat many.prof >&5
    when is_writing
    kill -$signal $!
    if wait $!; then false; fi
    exec 5>&-
    [ $signal != KILL ] || rm out/.profpipe-*
    is_untouched
  done
}

@test "a stage that is killed in mid-pipeline" {
  prepare
  mkfifo fifo between
  demangle fifo >between &
  victim=$!
  tee seen <between | merge 2>/dev/null | emit --format extbinary -o out/result 2>stderr &
  exec 5>fifo
  ingest many.prof >&5
  when test -s seen
  kill -KILL $victim
  exec 5>&-
  wait $! || true
  grep -F 'the stream is cut short' stderr
  is_untouched
}
