"""Time match on synthetic programs of two sizes, in which a third of all functions are called get."""

import json
import random
from pathlib import Path

from .harness import Bench


def name(function: int, version: str) -> str:
    scope, argument = f"Class{function // 3}", f"T{function % 977}"
    base = "get" if function % 3 == 0 else f"fn{function % 20000}"
    return f"_ZN3lib2{version}{len(scope)}{scope}I{len(argument)}{argument}E{len(base)}{base}Ei"


def write_program(directory: Path, profiled: int) -> None:
    """Every name changes and every line moves. One function in ten has samples."""
    draw = random.Random(1)
    with (directory / "stale").open("w") as stale, (directory / "symbols").open("w") as symbols:
        for function in range(10 * profiled):
            callees = [draw.randrange(profiled) for _ in range(3)]
            sites = [{"offset": 3 + i, "calls": [{"function": name(callee, "v2")}]}
                     for i, callee in enumerate(callees)]
            print(json.dumps({"kind": "symbol", "function": name(function, "v2"),
                              "locations": [{"offset": 1}, *sites, {"offset": 6}]}), file=symbols)
            if function < profiled:
                a, b, c = (name(callee, "v1") for callee in callees)
                stale.write(f"{name(function, 'v1')}:90:10\n 1: 10\n 2: 10 {a}:10\n 3: 50 {b}:50\n"
                            f" 5: 10\n 4: {c}:10\n  1: 10\n")


def run(bench: Bench) -> None:
    print("match: scale")
    costs = []
    for profiled in 10_000, 100_000:
        write_program(bench.work, profiled)
        costs.append(bench.time(f"{profiled:,} against {10 * profiled:,} symbols",
                                "ingest stale | match --symbols symbols --fail-below 99 >/dev/null",
                                runs=1))
    bench.compare_with_wc("stale symbols", costs[1])
    bench.judge("seconds", costs[1].wall, must=30, at_most=True)
    bench.judge("peak MiB", costs[1].peak_mib, must=2048, at_most=True)
    bench.judge("times the time, for ten times the size", costs[1].wall / costs[0].wall)
