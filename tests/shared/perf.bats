#!/usr/bin/env bats
# ingest on the shared perf recordings, against perf script and llvm-profgen.

load ../cli/helper

PERF=$SHARED/perf

@test "every toy recording is attributed as perf attributes it" {
  local binaries=(--binary "$PERF/toy/toy-ld" --binary "$PERF/toy/toy-lld" --binary "$PERF/toy/libmix.so")
  # The expected counts leave out the stubs of the procedure linkage table.
  for binary in toy-ld toy-lld libmix.so; do
    llvm-objdump -d -j .plt -j .plt.got "$PERF/toy/$binary" 2>/dev/null |
      sed -n "s/^ *\([0-9a-f]*\): .*/\t$binary\t\1\t/p"
  done >stubs
  for recording in "$PERF"/toy/*.data "$PERF/toy/lld.script"; do
    for event in $(cut -f1 "${recording%.*}.counts" | uniq); do
      ingest --skip-symbolization --event "$event" "$recording" "${binaries[@]}"
    done | jq -r '[.event, (.binary | split("/")[-1]), .address, .count] | @tsv' | grep -vFf stubs | sort |
      diff - <(cut -f1-3,5 "${recording%.*}.counts" | sort)
  done
}

# converts RECORDING BINARY PROFILE
converts() {
  ingest "$PERF/lbr/$1.zst" --binary "$2" | emit --format text | cmp - <(zstd -dcf "$PERF/lbr/$3")
}

@test "branch records give llvm-profgen's profiles byte for byte" {
  for name in toy-{ld,lld,fs,gcc,probe}; do converts "$name.data" "$PERF/toy/$name" "$name.prof"; done
  for name in toy-lld.script hw-index.data two-processes.data; do
    converts $name "$PERF/toy/toy-lld" toy-lld.prof
  done
  converts toy-lld.data "$PERF/toy/libmix.so" libmix.prof
  zstd -d "$SHARED/drift/fmt/new.elf.zst" -o app
  converts fmt.data app fmt.prof.zst
}

@test "so they do in extbinary, which has the flags" {
  for name in toy-{lld,fs,probe}; do
    zstd -d "$PERF/lbr/$name.data.zst" -o "$name.data"
    llvm-profgen --binary "$PERF/toy/$name" --perfdata "$name.data" -o theirs
    # llvm-profgen lists checksums in the order of a hash table that it filled in another order.
    [[ $name != toy-probe ]] || profdata --extbinary theirs -o theirs
    ingest "$name.data" --binary "$PERF/toy/$name" | emit --format extbinary | cmp - theirs
  done
}

# ranges RECORDING FILE BASE: the ranges in a file that is loaded at BASE, as llvm-profgen lists them.
ranges() {
  ingest --skip-symbolization "$PERF/public/$1" |
    jq -r --arg file "$2" 'select(.kind == "perf-range" and (.binary | endswith($file))) | "\(.from) \(.to) \(.count)"' |
    while read -r from to count; do printf '%x-%x:%d\n' $((0x$from + $3)) $((0x$to + $3)) "$count"; done | sort
}

@test "real hardware's records have each of llvm-profgen's ranges, with its count" {
  ranges test.lbr.zst /test.binary 0x400000 >test.ours
  ranges propeller_sample_1.perfdata1.zst .bin.gen 0x1000 >propeller_sample_1.ours
  for name in test propeller_sample_1; do
    grep -E '^[0-9a-f]+-[0-9a-f]+:' "$PERF/public/$name.ranges" | sort | comm -3 $name.ours -
  done >differences
  # It takes the programs, which are not here, to drop the three stubs of the procedure linkage
  # table and the two ranges that pass a jump or a call.
  prints '400a50-400a50:13\n400a80-400a80:28\n400ae0-400ae0:617\n18d0-1967:115\n1957-1a6e:118' <differences
}

@test "timer samples give nearly the exact profile" {
  for pair in fmt rapidjson; do
    zstd -df "$SHARED/drift/$pair/new.elf.zst" -o app
    ingest "$PERF/timer/$pair.data.zst" --binary app | emit --format text -o estimate
    python3 "$SHARED/drift/score-drift" "$SHARED/drift/$pair" estimate | tail -1 | tee /dev/stderr | jq -e '. >= 0.85'
  done
}
