#!/usr/bin/env bats

load helper

SITE=$DATA/memprof/site.yaml

fates() {
  hint-report --format jsonl "$@" | jq -r '[.verdict, .type, .fate, .bytes] | join(" ")' | sort
}

@test "the other bytes of a mostly cold site are ignored, never cold" {
  ingest "$SITE" | fates --cold-threshold 80 | prints 'dominant cold hinted 900\ndominant notcold ignored 100'
  ingest "$SITE" | fates --cold-threshold 91 | prints 'ambiguous cold cloning 900\nambiguous notcold cloning 100'
  ingest "$SITE" | hint-report -mllvm -memprof-matching-cold-threshold=80 >report
  grep -E '^ +900 +90.0% +1  cold, hinted cold$' report
  grep -E '^ +100 +10.0% +1  non-cold, ignored' report
  grep -F 'dominant, 90.0% cold     make()+1:5' report
  grep estimate report
  ingest "$SITE" | hint-report -mllvm=-memprof-matching-cold-threshold=80 | cmp - report
}

@test "of twins that differ in inlining the larger decides, and of equals the non-cold" {
  ingest "$SITE" | jq -cs '.[1].frames = .[0].frames | .[1].frames[0].inline = true | .[1].ordinal = 1 | .[]' >twins
  fates twins | prints 'single cold hinted 900\nsingle notcold duplicate 100'
  jq -c '.total_size = 16' twins | fates | prints 'single cold duplicate 16\nsingle notcold hinted 16'
}

@test "a context that two calls match is counted once" {
  ingest "$SITE" | jq -c '.frames[0].inline = true' >stream
  for depth in 1 2; do
    jq -r "\"[3/9] MemProf cold context with id \(.context) has total profiled size 1 is matched with $depth frames\r\"" stream
  done >log
  fates --sites log stream | prints 'single cold hinted 900\nsingle notcold hinted 100'
  head -1 log | fates --sites - stream | prints 'single cold hinted 900\nunmatched notcold unmatched 100'
  head -c -20 log >stump
  fails 1 'stump:4: expected a number and then' hint-report --sites stump stream
  warns 'no context is matched' hint-report --sites /dev/null stream | grep 'matched nothing'
}

@test "the sweep recommends what captures most within the bound" {
  ingest "$SITE" >stream
  hint-report --sweep stream | grep -Fx 'Recommended: -memprof-matching-cold-threshold=100'
  hint-report --max-wrong 100 stream | grep -E '^ +90-0 +900 +100.0% +100 +100.0% .* <-$'
  fails 2 'no lines for a sweep' hint-report --sweep --format llvm stream
}

@test "--names gives an indexed profile its names" {
  llvm-profdata merge "$SITE" -o indexed
  echo '{"kind":"symbol","function":"_Z4makev","file":"a.cpp","line":10}' >symbols
  ingest indexed | hint-report --names symbols --names <(echo _Z4loadv) >report
  grep -F 'make() a.cpp:11:5' report
  grep -F '< load()+2:3' report
}

@test "random sites get opt's lines, each byte is counted once, and the sweep agrees" {
  python3 "$BATS_TEST_DIRNAME/random_sites.py" 1 random.yaml random.ll
  llvm-profdata merge random.yaml -o theirs
  ingest theirs >stream
  emit --format memprof stream -o ours
  m=-memprof-matching-cold-threshold c=-memprof-callsite-cold-threshold hot=-memprof-use-hot-hints
  for line in "$m=100" "$m=0" "$m=70 $hot" "$c=60" "$c=0 $hot" "$m=90 $c=40 -memprof-keep-all-not-cold-contexts"; do
    read -ra flags <<<"$line"
    hint-report --format llvm "${flags[@]}" stream 2>/dev/null | sort >predicted
    for profile in theirs ours; do
      opt -passes="memprof-use<profile-filename=$profile>" -disable-output -memprof-report-hinted-sizes \
        "${flags[@]}" random.ll 2>&1 | sort | diff predicted -
    done
  done
  grep -c discarded predicted

  jq -c 'select(.total_size < 1e6)' stream >small
  hint-report --format jsonl --sweep --cold-threshold 63 small >hints
  jq -s 'map(.total_size) | add' small | cmp - <(jq -s 'map(.bytes) | add' hints)
  jq -sc '[("hinted", "ignored") as $fate | map(select(.hint == "cold" and .fate == $fate).bytes) | add]' hints |
    cmp - <(jq -c 'select(.kind == "hint-sweep" and .threshold == 63) | [.captured, .wrong]' hints)
}

@test "a real run goes from -fmemory-profile to the report, the site and clang" {
  cp "$DATA/memprof/cache.cpp" .
  flags=(-O2 -gmlt -fdebug-info-for-profiling -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -fno-optimize-sibling-calls)
  clang++ "${flags[@]}" -fmemory-profile -no-pie -Wl,--build-id,-z,noseparate-code cache.cpp -o fixed
  clang++ "${flags[@]}" -fmemory-profile -pie -Wl,--build-id,-z,separate-code cache.cpp -o app
  MEMPROF_OPTIONS=log_path=stdout ./app >raw
  MEMPROF_OPTIONS=log_path=stdout ./fixed | ingest --binary fixed | jq -c .frames | sort |
    cmp - <(ingest raw --binary app | jq -c .frames | sort)
  fails 1 'raw: a raw profile needs --binary, the program with build ID' ingest raw
  fails 1 'is the wrong binary: expected build ID' ingest raw --binary "$(command -v opt)"
  head -c -8 raw >stump
  fails 1 'stump, byte 24: cut short' ingest stump --binary app

  ingest raw raw --binary app | merge >stream
  emit --format memprof stream -o profile
  options=(-mllvm -memprof-ave-lifetime-cold-threshold=1 -mllvm -memprof-matching-cold-threshold=80
    -mllvm -memprof-report-hinted-sizes -mllvm -memprof-print-match-info)
  clang++ "${flags[@]}" "${options[@]}" -fmemory-profile-use=profile -c cache.cpp 2>log
  hint-report "${options[@]}" --sites log --format llvm stream | sort | diff - <(grep '^MemProf hinting' log | sort)

  hint-report "${options[@]}" --sites log stream >report
  grep -E '^ +20,000  dominant, 90.0% cold +make_buffer\(unsigned long\) cache.cpp:10:' report
  grep -E '^ +1,000  unmatched +make_raw' report
  hint-report "${options[@]}" --format jsonl stream | render -o html
  grep -F 'dominant cold: 20,000 bytes' html/files/cache.cpp-*.html
}
