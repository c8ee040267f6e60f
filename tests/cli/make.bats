#!/usr/bin/env bats
# scripts/profpipe.mk, in the demo's Makefile.

load helper

# The launcher notes its arguments, and the inputs that merge is given.
project() {
  cp -r "$DATA"/demo/* "$DATA/fleet" .
  cat >launcher <<'END'
#!/usr/bin/env bash
[[ $* == *--dump-input-file-list* ]] || echo "$*" >>calls
if [[ $* == *' -f - '* ]]; then tee -a calls | "$@"; else "$@"; fi
END
  chmod +x launcher
}

build() {
  : >calls
  env -u MAKEFLAGS make --silent PROFPIPE_MK="$ROOT/scripts/profpipe.mk" PROFPIPE=./launcher "$@"
}

is_the_sum() {
  merge fleet | cmp - <(merge pgo/merged.jsonl.zst)
}

@test "a parallel build makes the program and the report, and then nothing more" {
  project
  sed -i s/hail/collatz/ app.cpp
  build -j8
  ./app
  grep -F _ZN7collatz6lengthEl pgo/matches.jsonl
  [ -s pgo/report/matches.html ]
  build --question app pgo/report/index.html
  echo '// More.' >>app.cpp
  build -j8
  cut -d' ' -f1 calls | sort | prints 'emit\ningest\nmatch\nrender\nsymbols'
}

@test "a new host is read alone, and one that changed or went is not counted twice" {
  project
  for i in {1..40}; do cp fleet/a.prof "fleet/host $i"; done
  build profpipe-merge
  cp fleet/b.prof fleet/new
  touch -d 2001-01-01 fleet/new
  build profpipe-merge
  grep ,fleet/ calls | prints 1,fleet/new
  is_the_sum
  cp fleet/c.prof 'fleet/host 7'
  rm 'fleet/host 9'
  build profpipe-merge
  (($(grep -c ,fleet/ calls) < 15))
  is_the_sum
}

@test "recordings are taken beside profiles, and converted again only when one or a binary changes" {
  project
  mkdir deployed
  cp stored/app deployed
  cp stored/a.data.zst 'fleet/a "1\.data'
  build
  cp stored/b.data.zst fleet
  build
  ingest fleet --binary deployed/app | merge | cmp - <(merge pgo/merged.jsonl.zst)
  build --question app
  cp fleet/a.prof fleet/d.prof
  build profpipe-merge
  run ! grep -F -- --binary calls
  cp "$DATA/perf/sorter" deployed/app
  fails 2 'was another build than deployed/app' build
}

@test "a recording may be a directory, and a bad one may be skipped" {
  project
  rm fleet/*
  local goal=(PROFPIPE_BINARIES="$DATA/perf/sorter" pgo/merged.jsonl.zst)
  tar -C fleet -xf "$DATA/perf/directory.data.tar.zst"
  ingest fleet --binary "$DATA/perf/sorter" >expected
  cp -r fleet/directory.data fleet/cut
  truncate -s 2000 fleet/cut/data
  fails 2 'fleet/cut/data, byte ' build "${goal[@]}"
  warns 'skipped fleet/cut/data, byte ' build PROFPIPE_MERGE_FLAGS=--failure-mode=warn "${goal[@]}"
  merge expected | cmp - <(merge pgo/merged.jsonl.zst)
}

@test "a failure leaves no target, and the next run goes on" {
  project
  build
  echo 'f:1' >fleet/bad
  fails 2 'fleet/bad:1:' build
  [ ! -e pgo/merged.jsonl.zst ]
  build PROFPIPE_MERGE_FLAGS=--failure-mode=warn profpipe-merge
  fails 2 'found --weighted-input' build PROFPIPE_MERGE_FLAGS=--weighted-input=2,fleet/a.prof
  cp "$DATA/sample/contexts.prof" fleet/bad
  fails 2 'fleet/bad:1 is context-sensitive' build
  rm fleet/bad
  build
  is_the_sum

  write fleet/other 'gone:9000000:1\n 1: 9000000'
  fails 2 'of the samples fit, which is below 50%' build
  [ ! -e pgo/profile.afdo ]
  grep -F '"unmatched"' pgo/matches.jsonl
  build PROFPIPE_MIN_FIT=1
  fails 2 'below 50%' build
  build profpipe-clean
  find pgo -type f | cmp - /dev/null
}

# Root reads anything, so these tests give up that power.
build_unprivileged() {
  local drop=()
  ((EUID != 0)) || drop=(setpriv --bounding-set '-dac_override,-dac_read_search')
  "${drop[@]}" env -u MAKEFLAGS make --silent PROFPIPE_MK="$ROOT/scripts/profpipe.mk" PROFPIPE=./launcher "$@"
}

@test "directories stand for the same files as in merge" {
  project
  mkdir elsewhere tree
  cp fleet/a.prof elsewhere
  ln -s ../elsewhere fleet/linked
  ln -s a.prof fleet/again
  ln -s .. fleet/up
  ln -s .. tree/source
  ln -s gone tree/lock.cpp
  mkfifo fleet/fifo
  warns 'fleet/fifo: passed over' build
  is_the_sum
  build --question app pgo/report/index.html
}

@test "a directory that cannot be listed fails the build, although the sum is there" {
  project
  build profpipe-merge
  mkdir -m 0 fleet/closed
  fails 2 'fleet/closed: cannot list' build_unprivileged profpipe-merge
  rmdir fleet/closed
}

@test "a skipped host is read as soon as it can be, and until then causes no work" {
  project
  local goal=(PROFPIPE_MERGE_FLAGS=--failure-mode=warn pgo/merged.jsonl.zst)
  ln -s nowhere fleet/broken
  chmod 0 fleet/b.prof
  warns 'skipped fleet/b.prof: cannot open' build_unprivileged "${goal[@]}"
  merge fleet/[ac].prof | cmp - <(merge pgo/merged.jsonl.zst)
  build_unprivileged --question "${goal[@]}"
  chmod 644 fleet/b.prof
  warns 'skipped fleet/broken' build_unprivileged "${goal[@]}"
  merge fleet/?.prof | cmp - <(merge pgo/merged.jsonl.zst)
}

@test "raw profiles give an indexed profile, and need no build" {
  project
  rm fleet/*
  cp "$DATA/instr/ir-a.profraw" fleet
  write Makefile "PROFPIPE_PROFILES := fleet\ninclude $ROOT/scripts/profpipe.mk"
  build profpipe-profile
  cp "$DATA/instr/ir-b.profraw" fleet
  build profpipe-profile
  grep ,fleet/ calls | prints 1,fleet/ir-b.profraw
  merge --instr fleet | cmp - pgo/profile.profdata
  mv pgo/profile.profdata fleet/sum
  rm fleet/*.profraw
  build profpipe-profile PROFPIPE_KIND=instr PROFPIPE_EMIT_FLAGS=--indexed-version=7
  llvm-profdata-14 show pgo/profile.profdata | grep -Fx 'Maximum function count: 62'
}

@test "a database's symbols follow its sources, and the profile follows the diff" {
  project
  jq -n '[{directory: env.PWD, command: "clang++ -O2 -c app.cpp", file: "app.cpp"}]' >commands.json
  : >changes
  goal=(PROFPIPE_BUILD=commands.json PROFPIPE_DIFF=changes pgo/profile.afdo)
  build "${goal[@]}"
  build --question "${goal[@]}"
  sed -i.old s/hail/collatz/ app.cpp
  build "${goal[@]}"
  grep -F _ZN7collatz6lengthEl pgo/matches.jsonl
  run ! grep -F '"source"' pgo/matches.jsonl
  diff -u --label a/app.cpp --label b/app.cpp -U99 app.cpp.old app.cpp >changes || true
  build "${goal[@]}"
  cut -d' ' -f1 calls | prints 'match\nemit'
  grep -F '"source"' pgo/matches.jsonl
}
