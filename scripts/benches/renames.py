"""Measure whether the renames of match are right, and whether their confidence means what it says."""

import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from . import programs, sources
from .harness import ROOT, Bench
from .seeded import Mutant, extracted_bodies

SEEDS = range(8)  # One hot function can decide the recall of a seed, so few seeds say little.
MODES = {"with the diff": "--diff diff", "without it": ""}
CONFIDENCE_BANDS = ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01))


@dataclass
class Tally:
    """The functions and samples that were renamed, renamed rightly, and have a successor."""

    functions: Counter[str] = field(default_factory=Counter)
    samples: Counter[str] = field(default_factory=Counter)
    pairs: list[tuple[float, bool]] = field(default_factory=list)  # Each has its confidence and verdict.

    def add(self, bench: Bench, program: str, options: str, answers: dict[str, set[str]]) -> None:
        """Run match. A function is renamed rightly if every name that it gets is a successor."""
        bench.shell(f"cd {program}; match {options} stale --report report -o /dev/null; "
                    f"match {options} stale --min-confidence 0 --report all -o /dev/null")
        given: dict[str, set[str]] = defaultdict(set)
        samples = {}
        for record in programs.records(bench, f"{program}/report"):
            samples[name := record.get("from") or record["function"]] = record["samples"]
            if record["kind"] == "rename":
                given[name].add(record["to"])
        for name in samples.keys() & answers.keys():
            for what, holds in (("renamed", given[name]), ("possible", answers[name]),
                                ("right", given[name] and given[name] <= answers[name])):
                self.functions[what] += bool(holds)
                self.samples[what] += samples[name] if holds else 0
        self.pairs += [(record["confidence"], record["to"] in answers[record["from"]])
                       for record in programs.records(bench, f"{program}/all") if record.get("from") in answers]

    def judge(self, bench: Bench, mode: str) -> None:
        def share(counts: Counter[str], whole: str) -> float:
            return counts["right"] / counts[whole] if counts[whole] else 1

        has_diff = bool(MODES[mode])
        print(f"  {mode}: {self.functions['right']} right of {self.functions['renamed']} renamed; "
              f"{self.functions['possible']} have a successor")
        bench.judge("precision by count", share(self.functions, "renamed"),
                    must=0.9 if has_diff else 0.85, aim=0.98 if has_diff else 0.95)
        bench.judge("precision by samples", share(self.samples, "renamed"),
                    must=0.9 if has_diff else None, aim=0.98 if has_diff else None)
        bench.judge("recall by samples", share(self.samples, "possible"), must=0.95, aim=0.99)


def read_labels(path: Path) -> dict[str, set[str]]:
    """Read rows of an old name, its samples, and its successors or a dash."""
    rows = (line.split("\t") for line in path.read_text().splitlines() if not line.startswith("#"))
    return {row[0]: set(row[2].split()) - {"-"} for row in rows}


def mutate(bench: Bench, program: str, seed: int) -> dict[str, set[str]]:
    """Write a mutant of a program to the directory `mutant`, and return the right answers."""
    profiled = {body["function"] for record in programs.records(bench, f"{program}/stale")
                for body in (record, *record["inlinees"]) if any(line["count"] for line in body["lines"])}
    mutant = Mutant(bench.work / program / "new", bench.work / program / "bitcode", profiled, seed)
    shutil.rmtree(bench.work / "mutant", ignore_errors=True)
    mutant.write(bench.work / "mutant" / "new", bench.work / "mutant" / "bitcode")
    bench.shell(f"cd mutant; cp -r ../{program}/old ../{program}/stale .; diff -ruN old new >diff || [ $? = 1 ]")
    # A helper that has the function's old body is a successor too, under whatever name it has now.
    # If such a function is deleted, its body is still there, so no answer is known.
    helpers = extracted_bodies(bench.work / program)
    return {name: successors.union(*(mutant.successors.get(helper, {helper}) for helper in helpers.get(name, ())))
            for name, successors in mutant.successors.items() if successors or not helpers.get(name)}


def print_calibration(title: str, pairs: list[tuple[float, bool]]) -> None:
    print(f"match: confidence against the share that is right, {title}")
    for low, high in CONFIDENCE_BANDS:
        if band := [pair for pair in pairs if low <= pair[0] < high]:
            print(f"  from {low:.1f}: {len(band):4} pairs, mean confidence {sum(p[0] for p in band) / len(band):.2f}, "
                  f"right {sum(p[1] for p in band) / len(band):.2f}")


def run(bench: Bench) -> None:
    pairs: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for name, program in programs.all_programs(bench).items():
        tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
        for labels in bench.work / program / "pair/renames.tsv", ROOT / f"tests/data/programs/{name}.tsv":
            for mode, options in MODES.items() if labels.exists() else ():
                tallies["real", mode].add(bench, program, f"--symbols bitcode {options}", read_labels(labels))
        for seed in SEEDS:
            answers = mutate(bench, program, seed)
            for mode, options in MODES.items():
                tallies["seeded", mode].add(bench, "mutant", f"--symbols bitcode {options}", answers)
        for (sort, mode), tally in tallies.items():
            if MODES[mode]:
                print(f"match: {sort} renames, {name}")
            tally.judge(bench, mode)
            pairs["held out" if name == sources.HELD_OUT else "tuned on"] += tally.pairs
    for title, verdicts in pairs.items():
        print_calibration(title, verdicts)
