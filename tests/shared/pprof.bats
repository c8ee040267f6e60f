#!/usr/bin/env bats
# pprof itself reads what emit writes.

load ../cli/helper

pprof() {
  GOCACHE=$PWD/cache HOME=$PWD go tool pprof "$@"
}

@test "a production profile has the same samples in each function as its folded stacks" {
  ingest "$SHARED/samples/real/android-liblog-2025-03-14.afdo" >stream
  emit --format pprof stream -o profile.pb.gz
  pprof -symbolize=none -top -nodefraction=0 -nodecount=9999 profile.pb.gz | awk '$2 ~ /%$/ && $1 + 0 > 0 { print $6, $1 }' | sort >theirs
  [ -s theirs ]
  emit --format folded stream | awk '{ sub(/.*;/, ""); own[$1] += $2 } END { for (f in own) printf "%s %.0f\n", f, own[f] }' |
    sort | diff - theirs
}

@test "with symbols, pprof lists the source" {
  cp "$DATA/demo/app.cpp" .
  front_end app.cpp
  ingest "$DATA/fleet/a.prof" <(symbols app.bc) | emit --format pprof -o profile.pb.gz
  pprof -list step profile.pb.gz | grep -E '^ +5700 +5700 +8: +return n / 2;'
}
