"""Compare merge --instr with llvm-profdata on the runs of googletest's own tests."""

from .harness import Bench, Cost
from .large_program import write_runs

# The required and the desired gain in CPU time at 2,000 files, by the number of binaries.
GAINS = {1: (20, 50), 8: (15, 35)}


def race(bench: Bench, inputs: str) -> tuple[Cost, Cost]:
    peer, ours = bench.race(("llvm-profdata", f"llvm-profdata merge -j 1 {inputs} -o theirs"),
                            ("merge", f"merge --instr {inputs} -o ours"))
    bench.shell('"$SHARED"/instr/same-profile ours theirs')
    return peer, ours


def compare_with_cat(bench: Bench, files: str, ours: Cost) -> None:
    floor = bench.time("cat", f"cat {files} >/dev/null")
    bench.judge("times the CPU of cat", ours.cpu / floor.cpu)


def run_set(bench: Bench, kind: str, binaries: int) -> None:
    name = f"{kind}-{binaries}"
    bench.make(name, f'"$SHARED"/instr/make-runs $OUT {kind} 2000 {binaries}')
    bench.make(f"{name}.list", f"ls {name}/runs/* | sed -n 1,200p >$OUT")

    print(f"instr: {kind}, {binaries} of the test programs, 200 files")
    peer, few = race(bench, f"-f {name}.list")
    bench.judge("times less CPU", peer.cpu / few.cpu, must=8, aim=20)

    print(f"instr: {kind}, {binaries} of the test programs, 2,000 files")
    peer, ours = race(bench, f"{name}/runs")
    if kind == "coverage":
        bench.shell("cmp ours theirs")
    compare_with_cat(bench, f"{name}/runs/*", ours)
    must, aim = GAINS[binaries]
    bench.judge("times less CPU", peer.cpu / ours.cpu, must=must, aim=aim)
    bench.judge("times less wall time", peer.wall / ours.wall)
    bench.judge("peak MiB", ours.peak_mib, must=round(peer.peak_mib), aim=20, at_most=True)
    bench.judge("peak memory against 200 files", ours.peak_mib / few.peak_mib, must=1.2, at_most=True)


def run_indexed(bench: Bench) -> None:
    bench.make("pgo-indexed", "mkdir $OUT; while read -r file; do "
                              'merge --instr "$file" -o "$OUT/${file##*/}.profdata"; done <pgo-8.list')
    print("instr: pgo, 8 of the test programs, 200 indexed files")
    peer, ours = race(bench, "pgo-indexed")
    bench.judge("times less CPU", peer.cpu / ours.cpu, must=1)


def run_large_program(bench: Bench) -> None:
    if not (bench.work / "large-program").exists():
        write_runs(bench.work / "large-program", functions=200_000, runs=40)
    print("instr: a made-up program of 200,000 functions, 40 files")
    peer, ours = race(bench, "large-program")
    bench.shell("cmp ours theirs")
    compare_with_cat(bench, "large-program/*", ours)
    bench.judge("times less CPU", peer.cpu / ours.cpu, must=1)
    bench.judge("peak MiB", ours.peak_mib, must=round(peer.peak_mib), at_most=True)


def run(bench: Bench) -> None:
    for kind in "coverage", "pgo":
        for binaries in GAINS:
            run_set(bench, kind, binaries)
    run_indexed(bench)
    run_large_program(bench)
