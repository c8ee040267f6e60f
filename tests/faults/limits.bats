#!/usr/bin/env bats
# Input past a limit is refused, in 4 GB of address space.

load ../cli/helper

# refused MESSAGE FILTER...: on standard input.
refused() {
  fails 1 "$1" bash -c 'ulimit -v 4000000; exec "$@"' - "${@:2}"
}

# endless TEXT: until the reader has gone.
endless() {
  python3 -c 'import os, signal, sys
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
block = sys.argv[1].encode() * 65536
while True: os.write(1, block)' "$1" || true
}

@test "a line, and so a name" {
  refused '<stdin>:1: the line is longer than the limit of 256 MiB' merge < <(endless f)
  refused '<stdin>:1: the line is longer than the limit' demangle < <(printf '{"function":"' && endless f)
  refused '<stdin>:1: the record is larger than the limit of 64 MiB' ingest < <(printf -- '--- !Missed\nPass: ' && endless f)
  (head -c 2000000 /dev/zero | tr '\0' f && echo :1:1) >long.prof
  ingest long.prof | demangle | intern | emit --format text | cmp - long.prof
}

@test "nesting" {
  refused 'nested deeper than the limit of 256' summary < <(printf '{"a":' && endless [ | head -c 100000)
  refused 'more than the limit of 32,000,000 keys and values' summary < <(printf '{"a":[' && endless 0, | head -c 200000000)
  refused '<stdin>: damaged' ingest < <(printf 'Contexts: ' && endless [ | head -c 5000000)
  refused '<stdin>: damaged' symbols < <(printf '; ModuleID = 1\n@g = global ' && endless '[1 x ' | head -c 50000000)
  nested() { python3 -c "print('Contexts: [{TotalRootEntryCount: 1, ' + 'Guid: 1, Counters: [1], Callsites: [[{' * $1 + 'Guid: 1, Counters: [1]' + '}]]' * $1 + '}]')"; }
  refused 'deeper than the limit of 30000 levels' ingest < <(nested 30001)
  nested 30000 | ingest | emit --format ctxprof | ingest | jq '.callees | length' | prints 30000
  refused 'at most 8192 frames' hint-report < <(ingest "$DATA/memprof/site.yaml" | jq -c '.frames = [.frames[range(8193) % 2]]')
}

@test "decompressed size" {
  head -c 100000000 /dev/zero | zstd >zeros.zst
  (printf 'BC\xc0\xde' | zstd && for _ in {1..22}; do cat zeros.zst; done) >bomb.zst
  refused 'bomb.zst: larger than the limit of 2 GiB' symbols bomb.zst
}

@test "a size that a file claims, at any place" {
  llvm-profdata merge "$DATA/memprof/site.yaml" --memprof-version=4 -o indexed
  merge --sample --compress-all-sections "$DATA/sample/lines.prof" -o extbinary
  ingest "$DATA/ctxprof/all.yaml" | emit --format ctxprof -o ctxprof
  ulimit -v 4000000
  python3 - indexed extbinary ctxprof <<'END'
import subprocess, sys
for name in sys.argv[1:]:
    whole = open(name, "rb").read()
    for at in range(8, len(whole) - 4, 4):
        with open("damaged", "wb") as file:
            file.write(whole[:at] + b"\xf0\xff\xff\x7f" + whole[at + 4:])
        done = subprocess.run(["ingest", "damaged"], capture_output=True, timeout=60)
        assert done.returncode == 0 or (done.returncode == 1 and b"ingest: damaged" in done.stderr), (name, at, done)
END
}
