#!/usr/bin/env bats
# ingest on perf recordings. tests/data/perf/README says what the stored ones are.

load helper

PERF=$DATA/perf
SORTER=(--binary "$PERF/sorter")

as_text() {
  ingest "$@" | emit --format text
}

# address BINARY SYMBOL: in decimal, which may be negative.
address() {
  echo $((0x$(llvm-nm "$1" | awk -v name="$2" '$3 == name { print $1 }')))
}

# samples BINARY FUNCTION COUNT [SHIFT]: perf script's lines, with COUNT for each instruction.
samples() {
  local at
  for at in $(llvm-objdump --disassemble-symbols="$2" "$1" | sed -n 's/^ *\([0-9a-f]*\): .*/\1/p'); do
    for _ in $(seq "$3"); do printf 'app 7 1.000000: cycles: %x\n' $((0x$at + ${4-0})); done
  done
}

# freestanding OUTPUT FLAG...: a program for any target, in which start calls leaf in a loop.
freestanding() {
  write app.c '__attribute__((noinline)) int leaf(volatile int* p) {
  if (*p > 0)
    return *p * 3;
  return *p + 1;
}
__attribute__((noinline)) void start(volatile int* p) {
  while (*p != 9)
    *p = leaf(p);
}'
  clang -O2 -g -fdebug-info-for-profiling -nostdlib -static -fuse-ld=lld -Wl,-e,start app.c -o "$@"
}

# Both functions have head samples, and start has leaf as a target on the line of the call.
has_the_call() {
  jq -se 'map(select(.head > 0).function) == ["leaf", "start"] or map(select(.head > 0).function) == ["start", "leaf"]' "$1"
  jq -c 'select(.function == "start").lines[] | select(.targets) | [.offset, .targets[].function]' "$1" |
    prints '[2,"leaf"]'
}

@test "branch records give llvm-profgen's profile, from a file or a pipe" {
  as_text "$PERF/branches.data.zst" "${SORTER[@]}" | cmp - "$PERF/branches.prof"
  zstd -dc "$PERF/branches.data.zst" | as_text "${SORTER[@]}" | cmp - "$PERF/branches.prof"
}

@test "samples are attributed as perf attributes them" {
  warns '2 of 876 samples of cpu-clock (0.2%) fell outside the binaries' \
    ingest --skip-symbolization "$PERF/plain.data.zst" "${SORTER[@]}" --binary "$PERF/librandom.so" |
    jq -r '[.event, (.binary | split("/")[-1]), .address, .count] | @tsv' | sort |
    diff - <(cut -f1-3,5 "$PERF/plain.counts" | sort)
}

@test "timer samples give heads, targets and zero lines, and are called an estimate" {
  warns 'counts are estimated from 559 samples of cpu-clock' \
    ingest "$PERF/plain.data.zst" "${SORTER[@]}" --binary "$PERF/librandom.so" >profile
  jq -se 'max_by(.total).function == "insertion_sort" and any(.function == "next_random") and all(.head > 0)' profile
  jq -se '.[] | select(.function == "sort_lists") | any(.lines[]; .targets[0].function == "is_sorted")' profile
  # This line reports a list that is not sorted.
  jq -se '.[] | select(.function == "sort_lists") | any(.lines[]; .offset == 9 and .count == 0)' profile
  emit --format extbinary profile -o app.afdo
  clang -O2 -g -fdebug-info-for-profiling -fprofile-sample-use=app.afdo -Rpass-analysis=sample-profile \
    -c "$PERF/sorter.c" 2>&1 | grep 'sorter.c:16:.*Applied [1-9]'
}

@test "too few samples draw a warning, and enough do not" {
  warns 'too few samples to trust; record at least 1000' ingest "$PERF/plain.data.zst" "${SORTER[@]}" >/dev/null
  ingest "$PERF"/{plain,graph}.data.zst "${SORTER[@]}" 2>messages >/dev/null
  grep -F 'call chains are ignored' messages
  run ! grep -F 'too few' messages
}

@test "a directory of recordings is summed, in any order" {
  mkdir fleet
  cp "$PERF"/{plain,graph,two-events}.data.zst fleet
  warns 'from 1656 samples' ingest fleet "${SORTER[@]}" >profile
  ingest fleet/{two-events,plain,graph}.data.zst "${SORTER[@]}" | cmp - profile
}

@test "the directory of perf record --threads is one recording" {
  mkdir fleet
  tar -C fleet -xf "$PERF/directory.data.tar.zst"
  cp "$PERF/plain.data.zst" fleet
  warns 'from 916 samples' ingest fleet "${SORTER[@]}" >/dev/null
  warns 'from 357 samples' ingest fleet/directory.data/data "${SORTER[@]}" >/dev/null
  cp "$DATA/sample/lines.prof" fleet
  ingest --list-recordings fleet | prints 'recording fleet/directory.data/data
recording fleet/plain.data.zst\npart fleet/directory.data/data.0\npart fleet/directory.data/data.1'
  rm fleet/directory.data/data.?
  fails 1 'give the whole directory that perf record --threads wrote' ingest fleet "${SORTER[@]}"
}

@test "one event is chosen and named, and --event chooses another" {
  local recording=("$PERF/two-events.data.zst" "${SORTER[@]}" --skip-symbolization)
  warns 'using cpu-clock (566 samples) and not page-faults (115 samples); --event chooses another' \
    ingest "${recording[@]}" | jq -r .event | uniq | prints cpu-clock
  ingest "${recording[@]}" --event page-faults:u | jq -r .event | uniq | prints page-faults
  fails 1 'the events are cpu-clock (566 samples), page-faults (115 samples)' ingest "${recording[@]}" --event cycles
  fails 1 'the events are' ingest "$PERF/two-events.data.zst" --skip-symbolization --event cycles
  warns 'using branches (298 samples with branch records) and not cpu-clock' \
    as_text "$PERF"/{plain,branches}.data.zst "${SORTER[@]}" | cmp - "$PERF/branches.prof"
}

@test "a binary is found by its build id under any name, and its debug file beside it" {
  ingest "$PERF/plain.data.zst" "${SORTER[@]}" >expected
  llvm-objcopy --only-keep-debug "$PERF/sorter" renamed.debug
  llvm-objcopy --strip-all "$PERF/sorter" renamed
  ingest "$PERF/plain.data.zst" --binary renamed.debug --binary renamed | cmp - expected
  fails 1 'found only debug information' ingest "$PERF/plain.data.zst" --binary renamed.debug
  llvm-objcopy --add-gnu-debuglink=renamed.debug renamed
  ingest "$PERF/plain.data.zst" --binary renamed | cmp - expected
  ingest "$PERF/plain.data.zst" --binary <(zstd -c "$PERF/sorter") | cmp - expected
}

@test "each wrong binary is refused with its cause and the files that the recording holds" {
  local held='the recording has samples in /tmp/demo/sorter (559 samples, build id 1be87c03'
  refused() {
    fails 1 "$held" ingest "$PERF/plain.data.zst" -o profile "${@:2}"
    grep -F -- "$1" "$BATS_TEST_TMPDIR/stderr"
    [ ! -e profile ]
  }
  refused 'needs --binary FILE'
  llvm-objcopy --strip-debug "$PERF/sorter" stripped
  refused 'stripped: it has no DWARF' --binary stripped
  freestanding other -Wl,--build-id
  refused 'other: no samples fell in it' --binary other
  mv other sorter
  refused 'was another build than sorter' --binary sorter
  fails 1 'expected an ELF binary' ingest "$PERF/plain.data.zst" --binary app.c
  clang -c app.c
  fails 1 'found an object file' ingest "$PERF/plain.data.zst" --binary app.o
  freestanding narrow --target=i386-linux-gnu
  fails 1 'expected a binary for x86-64 or AArch64' ingest "$PERF/plain.data.zst" --binary narrow
  fails 1 'found a perf recording; pipe it through ingest --binary FILE' merge "$PERF/plain.data.zst"
}

@test "without build ids, another build is told by addresses that start no instruction" {
  freestanding app --target=x86_64-linux-gnu
  samples app leaf 5 1 >script
  fails 1 'another build was recorded' ingest script --binary app
}

@test "x86-64 and AArch64 are disassembled, with lines, probes or split DWARF" {
  for target in x86_64 aarch64; do
    for flag in -gdwarf-4 -gsplit-dwarf -gz -fpseudo-probe-for-profiling; do
      freestanding app --target=$target-linux-gnu $flag
      cat <(samples app start 9) <(samples app leaf 9) | ingest --binary app >"profile$flag"
    done
    has_the_call profile-gdwarf-4
    cmp profile-gdwarf-4 profile-gsplit-dwarf
    cmp profile-gdwarf-4 profile-gz
    jq -se 'length == 2 and all(.checksum and .head > 0)' profile-fpseudo*
    # LLVM puts probes on calls only for x86.
    [[ $target == aarch64 ]] || grep -F '"targets":[{"function":"leaf"' profile-fpseudo*
  done
}

@test "a kernel is located by its symbol, wherever it was loaded" {
  freestanding vmlinux --target=x86_64-linux-gnu -mcmodel=kernel -fno-pie \
    -Wl,--image-base=0xffffffff81000000,--defsym=_text=leaf
  local slide=$((0x1e00000)) text
  text=$(($(address vmlinux _text) + slide))
  {
    printf 'swapper 0 0.000000: PERF_RECORD_MMAP -1/0: [%#x(0x1000) @ %#x]: x [kernel.kallsyms]_text\n' $text $text
    samples vmlinux start 9 $slide
    samples vmlinux leaf 9 $slide
  } | ingest --binary vmlinux >profile
  has_the_call profile
}

@test "the text of perf script needs mappings only for position-independent code" {
  echo 'sorter 7 1.000000: cycles: 55d0c0de1b70 main+0x10 (/tmp/demo/sorter)' >script
  fails 1 'run perf script with --show-mmap-events' ingest script "${SORTER[@]}"
}

@test "a call chain of offsets needs the names of their files" {
  write script 'PERF_RECORD_MMAP 7/7: [0x50000(0x1000) @ 0]: x /sorter\n\t8c5 (/sorter)\n\tb28 (/sorter)'
  ingest --skip-symbolization script "${SORTER[@]}" | jq -r .address | prints 18c5
  sed -i 's| (/sorter)||' script
  fails 1 'if you ran perf script, add --hide-call-graph' ingest script "${SORTER[@]}"
}

@test "a fresh recording, or else a stored one, gives a profile that fits its source" {
  cp -r "$DATA"/demo/* .
  ./record-fleet | sed 's/^/# /' >&3
  front_end app.cpp
  ingest fleet --binary deployed/app | match --symbols <(symbols app.bc) --fail-below 95 |
    jq -rs 'max_by(.total).function' | prints _ZN4hail6lengthEl
}

@test "where perf cannot record, the stored recordings are used and fit the source too" {
  cp -r "$DATA"/demo/* .
  mkdir mock
  write mock/perf '#!/bin/sh\necho not permitted >&2\nexit 1'
  chmod +x mock/perf
  PATH=$PWD/mock:$PATH ./record-fleet | grep 'stored recordings'
  front_end app.cpp
  ingest fleet --binary deployed/app | match --symbols <(symbols app.bc) --fail-below 95 >profile
}

@test "a fresh recording reads the same as its text, in each of perf's modes" {
  perf record --quiet -N -o probe.data true || skip 'perf cannot record here'
  compile "$DATA/demo/app.cpp" -o app
  local fields=(--show-mmap-events --show-task-events -F 'pid,tid,time,event,period,ip')
  for mode in -q -z -g --buildid-mmap; do
    perf record -N $mode -o perf.data ./app 300000
    perf script "${fields[@]}" --hide-call-graph | ingest --binary app >expected
    ingest perf.data --binary app | cmp - expected
  done
  perf record -o - sh -c './app 300000 >/dev/null' | tee piped | ingest --binary app >profile
  perf script -i - "${fields[@]}" <piped | ingest --binary app | cmp - profile
}

@test "only ingest and symbols link the disassemblers" {
  for filter in $(basename -s .cpp "$ROOT"/src/*.cpp); do
    if grep -qF LLVMInitializeX86Disassembler "$(command -v "$filter")"; then echo "$filter"; fi
  done | prints 'ingest\nsymbols'
}
