"""match beside LLVM's own salvage, on library upgrades."""

import shutil

from .harness import Bench

SALVAGE = "-salvage-stale-profile -salvage-unused-profile"

# The aims for the score and the benefit.
SHARED_PAIRS = {"fmt": (0.45, 0.6), "rapidjson": (0.68, 0.9), "rapidjson-probe": (0.73, 0.9)}

# The conda-forge package, its two versions, and its directory of headers.
OWN_PAIRS = {"json": ("nlohmann_json", "3.7.3", "3.12.0", "include"),
             "eigen": ("eigen", "3.3.9", "5.0.1", "include/eigen3")}


def make_pair(bench: Bench, name: str) -> str:
    package, old, new, headers = OWN_PAIRS[name]
    for version in old, new:
        bench.make(f"{package}-{version}", f'micromamba create -qy --no-deps -p "$PWD/$OUT" '
                                           f"-c conda-forge {package}={version}")
    bench.make(f"pair-{name}",
               f'"$SHARED"/drift/make-pair $OUT "$ROOT"/tests/data/drift/{name}.cpp '
               f"{package}-{old}/{headers} {package}-{new}/{headers}")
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
        print(f"(without micromamba, {' and '.join(OWN_PAIRS)} are left out)")

    for name, pair in pairs.items():
        print(f"match: {name}")
        remap = f" -sample-profile-remapping-file={pair}/remap.txt" if name == "fmt" else ""
        theirs = measure(bench, "LLVM's salvage", pair, f"{pair}/old.prof.zst {SALVAGE}{remap}")
        for build in "elf", "bc":
            bench.shell(f"ingest {pair}/old.prof.zst | "
                        f"match --symbols <(symbols {pair}/new.{build}.zst) | "
                        "emit --format text -o repaired")
            ours = measure(bench, f"match, new.{build}", pair, "repaired")
        score_aim, benefit_aim = SHARED_PAIRS.get(name, (None, None))
        bench.judge("score", ours[0], must=theirs[0] + (0.1 if name == "fmt" else 0),
                    aim=score_aim)
        bench.judge("with context", ours[1], must=theirs[1], aim=ours[0] - 0.08)
        # Even a fresh profile saves Eigen nothing, so there is no benefit to share.
        if name != "eigen":
            bench.judge("benefit", ours[2], must=theirs[2], aim=benefit_aim)
