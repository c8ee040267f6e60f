"""Time match on synthetic programs of two sizes, in which a third of all functions are called get."""

import json
import random
from pathlib import Path

from .harness import Bench, Cost

FUNCTIONS_PER_FILE = 20
LINES_PER_FUNCTION = 7  # The old version has one less.


def base_name(function: int) -> str:
    return "get" if function % 3 == 0 else f"fn{function % 20000}"


def name(function: int, version: str) -> str:
    scope, argument = f"Class{function // 3}", f"T{function % 977}"
    base = base_name(function)
    return f"_ZN3lib2{version}{len(scope)}{scope}I{len(argument)}{argument}E{len(base)}{base}Ei"


def path(file: int) -> str:
    """A third of all files have the same name, as Rust's mod.rs has."""
    return f"src/part{file}/mod.cpp" if file % 3 == 0 else f"src/part{file}.cpp"


def hunk(function: int, callees: list[int]) -> str:
    """The diff of a function that gains its third line."""
    file, index = divmod(function, FUNCTIONS_PER_FILE)
    header = "" if index else f"--- a/{path(file)}\n+++ b/{path(file)}\n"
    old, new = LINES_PER_FUNCTION - 1, LINES_PER_FUNCTION
    calls = "".join(f"   {base_name(callee)}(n);\n" for callee in callees)
    return (f"{header}@@ -{index * old + 1},{old} +{index * new + 1},{new} @@\n"
            f" void Class{function // 3}::{base_name(function)}(int n) {{\n"
            f"   n += {function};\n+  // A comment.\n{calls} }}\n")


def write_program(directory: Path, profiled: int) -> None:
    """Every name changes and every line moves. One function in ten has samples, and is in the diff."""
    draw = random.Random(1)
    with ((directory / "stale").open("w") as stale, (directory / "symbols").open("w") as symbols,
          (directory / "diff").open("w") as diff):
        for function in range(10 * profiled):
            callees = [draw.randrange(profiled) for _ in range(3)]
            sites = [{"offset": 3 + i, "calls": [{"function": name(callee, "v2")}]}
                     for i, callee in enumerate(callees)]
            file, index = divmod(function, FUNCTIONS_PER_FILE)
            print(json.dumps({"kind": "symbol", "function": name(function, "v2"),
                              "file": f"/build/{path(file)}", "line": index * LINES_PER_FUNCTION + 1,
                              "locations": [{"offset": 1}, *sites, {"offset": 6}]}), file=symbols)
            if function < profiled:
                a, b, c = (name(callee, "v1") for callee in callees)
                stale.write(f"{name(function, 'v1')}:90:10\n 1: 10\n 2: 10 {a}:10\n 3: 50 {b}:50\n"
                            f" 5: 10\n 4: {c}:10\n  1: 10\n")
                diff.write(hunk(function, callees))


def run(bench: Bench) -> None:
    costs: dict[str, list[Cost]] = {"": [], "--diff diff": []}
    print("match: scale")
    for profiled in 10_000, 100_000:
        write_program(bench.work, profiled)
        for options, sizes in costs.items():
            sizes.append(bench.time(f"{profiled:,} against {10 * profiled:,} {options}",
                                    f"ingest stale | match --symbols symbols {options} --fail-below 99 >/dev/null",
                                    runs=1))
    bench.compare_with_wc("stale symbols", costs[""][1])
    for options, (small, large) in costs.items():
        bench.judge(f"seconds {options}", large.wall, must=30, at_most=True)
        bench.judge(f"peak MiB {options}", large.peak_mib, must=2048, at_most=True)
        bench.judge("times the time, for ten times the size", large.wall / small.wall)
