"""Run shell commands, time them, and check the figures against their targets."""

import os
import resource
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Cost:
    wall: float
    cpu: float  # This is the user and system time of all processes.
    peak_mib: float  # This is the peak of the largest process.

    def __str__(self) -> str:
        return f"{self.cpu:7.3f} s CPU {self.wall:7.3f} s wall {self.peak_mib:6.0f} MiB"


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def report(label: str, wall: float, cpu: float, runs: list[Cost]) -> Cost:
    """Print and return the chosen times, with the highest peak of all runs."""
    cost = Cost(wall, cpu, max(run.peak_mib for run in runs))
    print(f"  {label:<44}{cost}", flush=True)
    return cost


class Bench:
    """Commands run in the work directory, with the filters and LLVM 22 on the PATH."""

    def __init__(self, shared: Path, runs: int) -> None:
        self.shared = shared
        self.runs = runs
        self.missed = False
        self.work = ROOT / ".build" / "bench"
        self.work.mkdir(parents=True, exist_ok=True)
        config = os.environ.get("LLVM_CONFIG", "llvm-config-22")
        llvm = subprocess.check_output([config, "--bindir"], text=True).strip()
        path = f"{ROOT / 'bin'}:{llvm}:{os.environ['PATH']}"
        self.env = {**os.environ, "PATH": path, "LLVM_BIN": llvm, "SHARED": str(shared),
                    "ROOT": str(ROOT), "LC_ALL": "C"}

    def shell(self, command: str, wrapper: tuple[str, ...] = ()) -> str:
        """Run a command that must succeed, and return what it prints."""
        done = subprocess.run([*wrapper, "bash", "-eo", "pipefail", "-c", command], cwd=self.work,
                              env=self.env, capture_output=True, text=True, errors="replace",
                              check=False)
        if done.returncode != 0:
            sys.exit(f"bench: {command}: status {done.returncode}\n{done.stderr}")
        return done.stdout

    def make(self, name: str, command: str) -> None:
        """Make the input `name` unless it is there. The command writes to $OUT."""
        if not (self.work / name).exists():
            print(f"(making {name})", flush=True)
            # Suites that run at the same time must not share this name.
            partial = f"{name}.partial"
            shutil.rmtree(self.work / partial, ignore_errors=True)
            self.shell(f"OUT={partial}; {command}; mv {partial} {name}")

    def make_corpus(self) -> None:
        self.make("corpus", 'mkdir $OUT; tar -xf "$SHARED"/remarks/corpus.tar.zst -C $OUT')

    def size(self, name: str) -> int:
        return (self.work / name).stat().st_size

    def time(self, label: str, command: str, runs: int | None = None) -> Cost:
        costs = [self._time_once(command) for _ in range(runs or self.runs)]
        # Other work on the machine only ever adds time, so the fastest run is the most accurate.
        return report(label, min(c.wall for c in costs), min(c.cpu for c in costs), costs)

    def race(self, peer: tuple[str, str], ours: tuple[str, str],
             runs: int | None = None) -> tuple[Cost, Cost]:
        """Time two labelled commands in turns, and keep the round with the median ratio of CPU.

        A shared machine changes speed by the second, so best runs from different moments are not
        comparable.
        """
        rounds = sorted(((self._time_once(peer[1]), self._time_once(ours[1]))
                         for _ in range(runs or self.runs)),
                        key=lambda costs: costs[0].cpu / costs[1].cpu)
        theirs, mine = rounds[(len(rounds) - 1) // 2]
        return (report(peer[0], theirs.wall, theirs.cpu, [costs[0] for costs in rounds]),
                report(ours[0], mine.wall, mine.cpu, [costs[1] for costs in rounds]))

    def _time_once(self, command: str) -> Cost:
        # A child of this process would inherit its peak memory, so GNU time measures that.
        before = children_cpu()
        start = time.perf_counter()
        self.shell(command, ("time", "--format=%M", "--output=peak"))
        wall = time.perf_counter() - start
        return Cost(wall, children_cpu() - before, int((self.work / "peak").read_text()) / 1024)

    def compare_with_wc(self, files: str, cost: Cost) -> None:
        """Print a wall time as a multiple of that of wc -l, which only reads the same bytes."""
        reading = min(self._time_once(f"wc -l {files}").wall for _ in range(self.runs))
        self.judge(f"times the wall time of wc -l ({reading:.3f} s)", cost.wall / reading)

    def judge(self, label: str, value: float, *, must: float | None = None,
              aim: float | None = None, at_most: bool = False) -> None:
        """Print a figure with its required bound and its target."""
        notes = []
        for word, bound in ("must", must), ("aim", aim):
            if bound is not None:
                met = value <= bound if at_most else value >= bound
                notes.append(f"{word} {'<=' if at_most else '>='} {bound:g}: "
                             f"{'met' if met else 'MISSED'}")
                self.missed |= word == "must" and not met
        print(f"    {label:<42}{value:8.3g}   {'; '.join(notes)}", flush=True)
