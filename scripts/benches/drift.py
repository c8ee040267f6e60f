"""Compare match with LLVM's stale profile salvage on library upgrades."""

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
    prefix = package.replace("=", "-")
    bench.make(prefix, f'micromamba create -qy --no-deps -p "$PWD/$OUT" -c conda-forge {package}')
    return f'"$PWD"/{prefix}'


def make_pair(bench: Bench, name: str) -> str:
    old, new, headers, needs = OWN_PAIRS[name]
    flags = " ".join(f"-I{install(bench, package)}/include" for package in needs)
    bench.make(f"pair-{name}",
               f'"$SHARED"/drift/make-pair $OUT "$ROOT"/tests/data/drift/{name}.cpp '
               f"{install(bench, old)}/{headers} {install(bench, new)}/{headers} {flags}")
    return f"pair-{name}"


def measure(bench: Bench, label: str, pair: str, profile: str) -> tuple[float, float, float]:
    """Return the score, the score with inline context, and the benefit."""
    scores = bench.shell(f'python3 "$SHARED"/drift/score-drift {pair} {profile}').splitlines()
    benefit = bench.shell(f'python3 "$SHARED"/drift/benefit {pair} {profile}').splitlines()
    figures = float(scores[-1]), float(scores[-2].split()[-1]), float(benefit[-1])
    print(f"  {label:<20}score {figures[0]:.3f}  with context {figures[1]:.3f}  "
          f"benefit {figures[2]:.2f}  ({benefit[0]})", flush=True)
    return figures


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
        for build in "elf", "bc":
            bench.shell(f"ingest {pair}/old.prof.zst | "
                        f"match --symbols <(symbols {pair}/new.{build}.zst) | "
                        "emit --format text -o repaired")
            ours = measure(bench, f"match, new.{build}", pair, "repaired")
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
