"""Measure the conversion of perf recordings: its cost, and how good its estimates are."""

import statistics
import time

from .harness import Bench

PERF = '"$SHARED"/perf'
TUNED_ON = ("fmt", "rapidjson")
HELD_OUT = ("lua", "yaml-cpp")

# These are the flags with which the shared benefit script builds a program.
COMPILE = "clang -O2 -w -fno-pie -gdwarf-4 -fdebug-info-for-profiling"
NO_SALVAGE = "-mllvm -salvage-stale-profile=false -mllvm -salvage-unused-profile=false"


def can_record(bench: Bench) -> bool:
    return bench.shell("perf record -q -N -o probe.data true 2>/dev/null || echo no") == ""


def unpack_binary(bench: Bench, pair: str) -> str:
    """llvm-profgen finds a binary by the name that it was recorded under."""
    bench.make(f"recorded-{pair}",
               f'mkdir $OUT; zstd -qd "$SHARED"/drift/{pair}/new.elf.zst -o $OUT/app')
    return f"recorded-{pair}/app"


def scaled(bench: Bench, recording: str, megabytes: int) -> str:
    name = f"{recording.replace('/', '-')}-{megabytes}.data"
    bench.make(name, f"zstd -qdf {PERF}/{recording}.data.zst -o small.data; "
                     f"{PERF}/scale-recording small.data {megabytes} $OUT")
    return name


def time_large_recordings(bench: Bench) -> None:
    print("ingest: 300 MB of branch records")
    binary = unpack_binary(bench, "fmt")

    def convert(recording: str) -> str:
        return f"ingest {recording} --binary {binary} | emit --format text -o ours"

    large = scaled(bench, "lbr/fmt", 300)
    theirs, ours = bench.race(
        ("llvm-profgen", f"llvm-profgen --format=text --binary {binary} --perfdata {large} -o theirs"),
        ("ingest | emit", convert(large)))
    bench.shell("cmp ours theirs")
    small = bench.time("a tenth of the recording", convert(scaled(bench, "lbr/fmt", 30)))
    bench.judge("times less CPU", theirs.cpu / ours.cpu, must=5, aim=20)
    bench.judge("MiB", ours.peak_mib, must=100, at_most=True)
    bench.judge("times the memory of a tenth", ours.peak_mib / small.peak_mib, must=1.2, at_most=True)
    bench.compare_with_wc(large, ours)

    print("ingest: 100 MB of timer samples")
    large = scaled(bench, "timer/fmt", 100)
    ours = bench.time("ingest | emit", convert(large))
    bench.judge("MiB", ours.peak_mib, must=100, at_most=True)
    bench.compare_with_wc(large, ours)


def time_large_binary(bench: Bench) -> None:
    """Copies of a module that never runs give the demo's program 200 MB of DWARF."""
    print("ingest: a short recording of a binary with 200 MB of DWARF")
    bench.make("large-app", r"""
        printf '#include <regex>\nbool f(char* s) { return regex_match(s, std::regex(s)); }' |
          clang++ -x c++ -O2 -g -c - -o ballast.o
        llvm-objcopy --remove-section=.group ballast.o
        dwarf=$(llvm-size -A ballast.o | awk '/^\.debug_(info|line|loc|rng)/ { sum += $2 } END { print sum }')
        clang++ -O2 -g -fuse-ld=lld -Wl,-z,muldefs,--build-id "$ROOT"/tests/data/demo/app.cpp \
          $(seq $((200000000 / dwarf + 1)) | sed 's/.*/ballast.o/') -o $OUT""")
    bench.make("large-app.data", "perf record -q -N -o $OUT ./large-app 1000000")
    symbols = bench.time("symbols", "symbols large-app >/dev/null", runs=1)
    ours = bench.time("ingest", "ingest large-app.data --binary large-app >/dev/null")
    bench.judge("times less CPU than symbols", symbols.cpu / ours.cpu, must=5)


def last_figure(bench: Bench, command: str) -> float:
    return float(bench.shell(command).split()[-1])


def score_stored_recordings(bench: Bench) -> None:
    for name in TUNED_ON:
        print(f"ingest: timer samples of {name}, which the estimate was tuned on")
        bench.shell(f"ingest {PERF}/timer/{name}.data.zst --binary {unpack_binary(bench, name)} | "
                    "emit --format text -o estimate")
        arguments = f'"$SHARED"/drift/{name} estimate'
        bench.judge("overlap", last_figure(bench, f'python3 "$SHARED"/drift/score-drift {arguments}'),
                    must=0.78, aim=0.85)
        bench.judge("benefit", last_figure(bench, f'python3 "$SHARED"/drift/benefit {arguments}'),
                    must=0.93, aim=1)


def record_program(bench: Bench, name: str) -> None:
    """Record five seconds of the workload, and lay the program out as a pair for score-drift."""
    pair = f'"$SHARED"/programs/{name}'
    bench.make(f"program-{name}", f"""
        mkdir $OUT; (cd $OUT
        cp {pair}/workload/* {pair}/{{arguments,link-flags,new.prof.zst}} .
        zstd -qd new.prof.zst -o exact.prof
        zstd -qd {pair}/new.elf.zst -o app; chmod +x app
        tar -xvf {pair}/new.modules.tar.zst >modules
        llvm-link $(cat modules) | zstd -q -o new.bc.zst
        perf record -q -N -F 10000 -o perf.data bash -c \\
          'while ((SECONDS < 5)); do ./app $(cat arguments); done >/dev/null')""")


def compare_wall_times(bench: Bench, name: str) -> None:
    """Run the three builds in turns, so that a change in the machine's speed affects them alike."""
    builds = {"none": "", "ours": f"-fprofile-sample-use=ours.prof {NO_SALVAGE}",
              "exact": f"-fprofile-sample-use=exact.prof {NO_SALVAGE}"}
    for build, flags in builds.items():
        bench.shell(f"cd program-{name}; [ {build} != ours -a -e {build} ] || "
                    f"{COMPILE} {flags} -no-pie $(cat modules link-flags) -o {build}")
    times: dict[str, list[float]] = {build: [] for build in builds}
    for _ in range(15 * bench.runs):
        for build in builds:
            start = time.perf_counter()
            bench.shell(f"cd program-{name}; ./{build} $(<arguments) >/dev/null")
            times[build].append(1000 * (time.perf_counter() - start))
    for build, runs in times.items():
        print(f"    wall ms, profile: {build:<24}{min(runs):8.1f}   "
              f"the best of {len(runs)}; median {statistics.median(runs):.1f}", flush=True)


def score_fresh_recordings(bench: Bench) -> None:
    for name in HELD_OUT:
        record_program(bench, name)
        print(f"ingest: timer samples of {name}, which is held out")
        here = f"program-{name}"
        messages = bench.shell(f"(ingest {here}/perf.data --binary {here}/app | "
                               f"emit --format text -o {here}/ours.prof) 2>&1")
        print(*(f"  {line}" for line in messages.splitlines()), sep="\n")
        bench.judge("overlap", last_figure(
            bench, f'python3 "$SHARED"/drift/score-drift {here} {here}/ours.prof'))
        bench.judge("benefit", last_figure(
            bench, f'python3 "$SHARED"/programs/benefit "$SHARED"/programs/{name} {here}/ours.prof'))
        compare_wall_times(bench, name)


def run(bench: Bench) -> None:
    time_large_recordings(bench)
    score_stored_recordings(bench)
    if not can_record(bench):
        print("(perf cannot record here, so the large binary and the held-out programs are left out)")
        return
    time_large_binary(bench)
    score_fresh_recordings(bench)
