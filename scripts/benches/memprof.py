"""Time hint-report on synthetic profiles of two sizes, with 30 frames in each context."""

import random
from pathlib import Path

from .harness import Bench


def write_contexts(path: Path, count: int) -> None:
    """Generate 50 contexts per site. Like real stacks, they diverge close to the allocation."""
    draw = random.Random(1)
    frames = [f'{{"guid":"{draw.getrandbits(64)}","offset":{draw.randrange(99)},"column":7}}'
              for _ in range(count // 10)]
    with path.open("w") as out:
        for _ in range(count):
            site = draw.randrange(count // 50)
            stack = [frames[site + 1 + draw.randrange(3)] for _ in range(4)]
            stack += draw.choices(frames, k=25)
            lifetime = 300_000 if draw.randrange(10) <= site % 10 else 5
            out.write(f'{{"kind":"memprof","alloc_count":1,"total_size":{draw.randrange(9999)},'
                      f'"total_lifetime":{lifetime},"total_lifetime_access_density":0,'
                      f'"frames":[{frames[site]},{",".join(stack)}]}}\n')


def run(bench: Bench) -> None:
    print("hint-report")
    costs = []
    for count in 100_000, 1_000_000:
        stream = f"contexts-{count}"
        if not (bench.work / stream).exists():
            write_contexts(bench.work / "partial", count)
            (bench.work / "partial").rename(bench.work / stream)
        costs.append(bench.time(f"{count:,} contexts", f"hint-report {stream} >/dev/null", runs=1))
    bench.compare_with_wc(stream, costs[1])
    alone = bench.time("on one thread", f"hint-report -j 1 {stream} >/dev/null", runs=1)
    sweep = bench.time("with --sweep", f"hint-report --sweep {stream} >/dev/null", runs=1)
    bench.make("contexts.memprofdata", f"emit --format memprof {stream} -o $OUT")
    indexed = bench.time("ingest | hint-report, indexed",
                         "ingest contexts.memprofdata | hint-report >/dev/null", runs=1)
    bench.judge("seconds, from a stream", costs[1].wall, must=20, aim=3.3, at_most=True)
    bench.judge("times as fast as on one thread", alone.wall / costs[1].wall)
    bench.judge("seconds, from an indexed profile", indexed.wall, must=20, at_most=True)
    bench.judge("peak MiB, from an indexed profile", indexed.peak_mib, aim=500, at_most=True)
    bench.judge("times the time, for ten times the size", costs[1].wall / costs[0].wall)
    bench.judge("a sweep, in reports", sweep.wall / costs[1].wall, must=2, at_most=True)
