"""Measure match on whole programs: the benefit of its profile, and whether its fit is true."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import sources
from .harness import Bench

SHARED_PROGRAMS = ("lua", "yaml-cpp")
SALVAGE = "-mllvm -salvage-stale-profile -mllvm -salvage-unused-profile"

# These passes are the part of clang -O2 that ends with the sample loader.
LOADER = ("function(add-discriminators),inferattrs,function(lower-expect,simplifycfg,sroa,early-cse),"
          "sample-profile")


def prepare(bench: Bench, name: str) -> str:
    """Return a directory with a program's pair, sources, diff and stale profile, and fresh symbols."""
    pair = f'"$SHARED"/programs/{name}' if name in SHARED_PROGRAMS else sources.make_pair(bench, name)
    bench.make(f"whole-{name}",
               f'mkdir $OUT; ln -s "$(realpath {pair})" $OUT/pair; (cd $OUT; for version in old new; do '
               "mkdir $version $version.modules; tar -xf pair/$version.src.tar.zst -C $version; "
               "tar -xf pair/$version.modules.tar.zst -C $version.modules; done; "
               "diff -ruN old new >diff || [ $? = 1 ])")
    bench.shell(f"cd whole-{name}; ingest pair/old.prof.zst -o stale; symbols old.modules -o old.symbols; "
                "symbols new.modules -o bitcode; symbols pair/new.elf.zst -o binary")
    return f"whole-{name}"


def all_programs(bench: Bench) -> dict[str, str]:
    return {name: prepare(bench, name) for name in (*SHARED_PROGRAMS, *sources.PROGRAMS)}


def records(bench: Bench, path: str) -> Iterator[dict[str, Any]]:
    return map(json.loads, (bench.work / path).read_text().splitlines())


def printed_fit(bench: Bench, program: str, options: str) -> float:
    """Repair the stale profile into the file `repaired`, and return the percentage that match gives."""
    summary = bench.shell(f"cd {program}; match {options} stale -o repaired.jsonl 2>&1; "
                          "emit --format text repaired.jsonl -o repaired")
    return float(re.findall(r"([\d.]+)% do now", summary)[0])


def applied_samples(bench: Bench, module: Path, profile: Path) -> Counter[str]:
    """Return the line samples that LLVM applies to each function of a module."""
    remarks = bench.shell(
        f"opt '{module}' -disable-output -passes='{LOADER}' -sample-profile-file='{profile}' "
        "-salvage-stale-profile=false -salvage-unused-profile=false "
        "-pass-remarks-output=- -pass-remarks-filter=sample-profile-impl")
    samples: Counter[str] = Counter()
    for function, count in re.findall(r"^Function: +(\S+)\nArgs:\n.*\n +- NumSamples: +'(\d+)'", remarks, re.MULTILINE):
        samples[function] += int(count)
    return samples


def applied_share(bench: Bench, program: str) -> float:
    """Return the percentage of the stale profile's line samples that LLVM applies from `repaired`."""
    # Each module is loaded alone, as in a build. Linking them would rename the static functions that
    # several have, which then lose their samples. A function in several modules counts once.
    applied: Counter[str] = Counter()
    for module in (bench.work / program / "new.modules").rglob("*.bc"):
        applied |= applied_samples(bench, module, bench.work / program / "repaired")
    total: int = sum(line["count"] for record in records(bench, f"{program}/stale")
                     for body in (record, *record["inlinees"]) for line in body["lines"])
    return 100 * applied.total() / total


def benefit(bench: Bench, program: str, profile: str) -> float:
    return float(bench.shell(f'cd {program}; "$SHARED"/programs/benefit pair {profile}').split()[-1])


def run_benefit(bench: Bench) -> None:
    for name, program in all_programs(bench).items():
        print(f"match: share of a fresh profile's saving, {name}")
        llvm = benefit(bench, program, f"pair/old.prof.zst {SALVAGE}")
        bench.judge("LLVM's salvage", llvm)
        for options, must, aim in (("bitcode --diff diff", max(llvm, 0.85 if name == "lua" else 0.93), 1),
                                   ("bitcode", None, None),
                                   ("bitcode --old-symbols old.symbols", None, None),
                                   ("binary --diff diff", llvm, 0.9),
                                   ("binary", llvm, 0.9)):
            printed_fit(bench, program, f"--symbols {options}")
            bench.judge(options, benefit(bench, program, "repaired"), must=must, aim=aim)


def run_fit(bench: Bench) -> None:
    programs = all_programs(bench)
    for name, program in programs.items():
        print(f"match: points between the printed fit and what LLVM applies, {name}")
        for options in "bitcode --diff diff", "bitcode", "binary --diff diff", "binary":
            printed = printed_fit(bench, program, f"--no-infer --symbols {options}")
            applied = applied_share(bench, program)
            bench.judge(f"{options} ({printed:.1f}, {applied:.1f})", abs(printed - applied),
                        must=5, aim=2, at_most=True)

    print("match: percentage of an unrelated program's profile that fits")
    for library in "fmt", "rapidjson":
        bench.shell(f'mkdir -p other-{library}; cd other-{library}; ingest "$SHARED"/drift/{library}/old.prof.zst '
                    f'-o stale; symbols "$SHARED"/drift/{library}/new.bc.zst -o bitcode')
    others = {"yaml-cpp": programs["yaml-cpp"], "fmt": "other-fmt", "rapidjson": "other-rapidjson"}
    for group in others, {name: programs[name] for name in ("lua", "mujs")}:
        for name, program in group.items():
            for other in sorted(group.keys() - {name}):
                options = f"--symbols ../{group[other]}/bitcode"
                same_names = printed_fit(bench, program, f"{options} --min-confidence 1")
                bench.judge(f"{name} to {other} (same names {same_names:.1f})",
                            printed_fit(bench, program, options), must=10, aim=same_names, at_most=True)
