"""Time each filter on one input, and on another with ten times as many distinct records."""

import json
import random
from collections.abc import Callable, Iterator

from .harness import Bench


def contexts(size: int) -> Iterator[str]:
    """Generate contextual trees that are both wide and deep."""
    draw = random.Random(1)
    for root in range(size):
        callees = [{"parent": draw.randrange(max(-1, i - 300), i), "callsite": draw.randrange(9),
                    "guid": str(draw.randrange(9999)), "counters": [i + 1, 2, 3]} for i in range(50_000)]
        yield json.dumps({"kind": "ctxprof", "guid": str(10_000 + root), "root_entries": 1,
                          "counters": [1], "callees": callees})


def modules(size: int) -> Iterator[str]:
    """Generate 100 modules per unit of size. They share inline functions, a few of which differ."""
    for module in range(100 * size):
        for function in range(1000):
            code = str(module % 2 if function < 20 else function)
            yield json.dumps({"kind": "symbol", "function": f"_ZN3lib5shareILi{function}EEEvv",
                              "linkage": "linkonce_odr", "module": f"m{module}.bc",
                              "body": {"flow": "1", "calls": "1", "code": code, "unwinding": code,
                                       "blocks": 1, "call_sites": 0, "inlinable": True}})


def functions(size: int) -> Iterator[str]:
    for i in range(5000 * size):
        yield (f"define linkonce_odr i32 @f{i}(i32 %n) {{\n  %a = call i32 @f{i // 2}(i32 %n)\n"
               f"  %b = add i32 %a, {i}\n  ret i32 %b\n}}")


GENERATED: dict[str, Callable[[int], Iterator[str]]] = {"trees": contexts, "modules": modules,
                                                        "ir": functions}

# These commands make the names in each copy distinct.
COPIED = {
    "samples": ('ingest "$SHARED"/samples/real/android-keystore2-2025-03-14.afdo',
                r"""sed "s/\"function\":\"[^\"]*/&.$i/g" """),
    "remarks": ("ingest corpus/yaml | merge", r"""sed "s/\"function\":\"[^\"]*/&.$i/" """),
}

# The last word of each command names its input.
COMMANDS = [
    *(f"{command} samples" for command in (
        "merge", "merge --shard 1/4", "merge --convert-sample-profile-layout flat", "demangle", "intern",
        "summary", "emit --format text", "emit --format extbinary", "emit --format folded",
        "emit --format pprof", "compare samples", "render -o grown")),
    "ingest afdo",
    *(f"{command} remarks" for command in (
        "merge", "summary", "emit --format remarks", "compare remarks", "render -o grown")),
    "merge trees", "emit --format ctxprof trees", "ingest ctxprof",
    "weak-audit modules", "symbols ir", "pin-weak ir",
]


def make_inputs(bench: Bench, size: int) -> None:
    directory = bench.work / f"growth-{size}"
    directory.mkdir(exist_ok=True)
    for name, generate in GENERATED.items():
        if not (directory / name).exists():
            with (directory / "partial").open("w") as out:
                out.writelines(line + "\n" for line in generate(size))
            (directory / "partial").rename(directory / name)
    for name, (source, rename) in COPIED.items():
        bench.make(f"growth-{size}/{name}", f"for i in $(seq {size}); do {source} | {rename}; done >$OUT")
    bench.make(f"growth-{size}/afdo", f"merge --sample growth-{size}/samples -o $OUT")
    bench.make(f"growth-{size}/ctxprof", f"emit --format ctxprof growth-{size}/trees -o $OUT")


def run(bench: Bench) -> None:
    bench.make_corpus()
    for size in 1, 10:
        make_inputs(bench, size)
    print("ten times the input")
    for command in COMMANDS:
        small = bench.time(command, f"cd growth-1; {command} >/dev/null")
        large = bench.time("  ten times as much", f"cd growth-10; {command} >/dev/null", runs=1)
        bench.compare_with_wc(f"growth-10/{command.split()[-1]}", large)
        bench.judge("times the CPU", large.cpu / small.cpu, aim=15, at_most=True)
