"""Compare match with LLVM's stale profile salvage on library upgrades."""

import re
import shutil
from typing import NamedTuple

from .harness import Bench

SALVAGE = "-salvage-stale-profile -salvage-unused-profile"

# Each pair has a target for the score and a target for the benefit.
SHARED_PAIRS = {"fmt": (0.45, 0.6), "rapidjson": (0.68, 0.9), "rapidjson-probe": (0.73, 0.9)}


class Upgrade(NamedTuple):
    """Two versions of a conda-forge package, used by the program of that name in tests/data/drift."""

    old: str
    new: str
    headers: str = "include"
    needs: tuple[str, ...] = ()


SHARED_UPGRADES = {"fmt": Upgrade("fmt=9.1.0", "fmt=11.2.0"),
                   "rapidjson": Upgrade("rapidjson==1.1.0", "rapidjson=1.1.0.post20250205")}
OWN_PAIRS = {
    "json": Upgrade("nlohmann_json=3.7.3", "nlohmann_json=3.12.0"),
    "eigen": Upgrade("eigen=3.3.9", "eigen=5.0.1", headers="include/eigen3"),
    "phmap": Upgrade("parallel-hashmap=1.33", "parallel-hashmap=2.0.0"),
    "boost": Upgrade("boost-cpp=1.76.0", "libboost-headers=1.88.0"),
    "inja": Upgrade("inja=3.1.0", "inja=3.5.0", needs=("nlohmann_json=3.12.0",)),
    # These two are held out: no rule or weight is tuned on them, so they show what to expect elsewhere.
    "robin": Upgrade("tsl_robin_map=v0.5.0", "tsl_robin_map=1.3.0"),
    "msgpack": Upgrade("msgpack-c=3.3.0", "msgpack-cxx=6.1.1"),
}
MUST_LEAD = {"json", "eigen", "phmap"}


def install(bench: Bench, package: str) -> str:
    prefix = re.sub("=+", "-", package)
    bench.make(prefix, f'micromamba create -qy --no-deps -p "$PWD/$OUT" -c conda-forge {package}')
    return f'"$PWD"/{prefix}'


def make_pair(bench: Bench, name: str) -> str:
    old, new, headers, needs = OWN_PAIRS[name]
    flags = " ".join(f"-I{install(bench, package)}/include" for package in needs)
    bench.make(f"pair-{name}",
               f'"$SHARED"/drift/make-pair $OUT "$ROOT"/tests/data/drift/{name}.cpp '
               f"{install(bench, old)}/{headers} {install(bench, new)}/{headers} {flags}")
    return f"pair-{name}"


def make_diff(bench: Bench, name: str, pair: str) -> str:
    """Return the diff of the headers that the pair's program uses."""
    old, new, headers, _ = (SHARED_UPGRADES | OWN_PAIRS)[name.removesuffix("-probe")]
    bench.make(f"{name}.diff",
               f"symbols {pair}/new.bc.zst | jq -r '.file // empty' | sed -n 's,^\\(./\\)\\?include/,,p' | sort -u | "
               'while read -r file; do diff -uN --label "a/include/$file" --label "b/include/$file" '
               f'{install(bench, old)}/{headers}/"$file" {install(bench, new)}/{headers}/"$file" || [ $? = 1 ]; '
               "done >$OUT")
    return f"{name}.diff"


def measure(bench: Bench, label: str, pair: str, profile: str) -> tuple[float, float, float]:
    """Return the score, the score with inline context, and the benefit."""
    scores = bench.shell(f'python3 "$SHARED"/drift/score-drift {pair} {profile}').splitlines()
    benefit = bench.shell(f'python3 "$SHARED"/drift/benefit {pair} {profile}').splitlines()
    figures = float(scores[-1]), float(scores[-2].split()[-1]), float(benefit[-1])
    print(f"  {label:<24}score {figures[0]:.3f}  with context {figures[1]:.3f}  "
          f"benefit {figures[2]:.2f}  ({benefit[0]})", flush=True)
    return figures


def repair(bench: Bench, pair: str, build: str, diff: str = "") -> tuple[float, float, float]:
    bench.shell(f"ingest {pair}/old.prof.zst | "
                f"match --symbols <(symbols {pair}/new.{build}.zst) {diff and '--diff'} {diff} | "
                "emit --format text -o repaired")
    return measure(bench, f"match, new.{build}{diff and ', diff'}", pair, "repaired")


def run(bench: Bench) -> None:
    pairs = {name: f'"$SHARED"/drift/{name}' for name in SHARED_PAIRS}
    if shutil.which("micromamba"):
        pairs |= {name: make_pair(bench, name) for name in OWN_PAIRS}
    else:
        print(f"(without micromamba, {', '.join(OWN_PAIRS)} are left out)")

    for name, pair in pairs.items():
        print(f"match: {name}")
        remap = f" -sample-profile-remapping-file={pair}/remap.txt" if name == "fmt" else ""
        theirs = measure(bench, "LLVM's salvage", pair, f"{pair}/old.prof.zst {SALVAGE}{remap}")
        repair(bench, pair, "elf")
        ours = repair(bench, pair, "bc")
        # The target is a lead of 0.1 over LLVM, capped because a fresh profile scores 1.
        ahead = [min(figure + 0.1, 0.99) for figure in theirs]
        score_aim, benefit_aim = SHARED_PAIRS.get(name, (ahead[0], ahead[2]))
        musts = theirs if name in SHARED_PAIRS or name in MUST_LEAD else (None, None, None)
        bench.judge("score", ours[0], must=ahead[0] if name == "fmt" else musts[0], aim=score_aim)
        bench.judge("with context", ours[1], must=musts[1],
                    aim=ours[0] - 0.08 if name in SHARED_PAIRS else ahead[1])
        # Even a fresh profile saves Eigen nothing, so there is no benefit to recover.
        if name != "eigen":
            bench.judge("benefit", ours[2], must=musts[2], aim=benefit_aim)
        if shutil.which("micromamba"):
            with_diff = repair(bench, pair, "bc", make_diff(bench, name, pair))
            if name != "eigen":
                # A different choice of what to inline moves the benefit by a few hundredths.
                bench.judge("benefit with the diff", with_diff[2], must=ours[2] - 0.03, aim=0.9)
