"""Measure how much of a fresh profile's benefit match restores to instrumented and MemProf profiles."""

import re
import shutil

from . import drift, programs
from .harness import Bench

# The required share of a fresh profile's saving, and the aim.
LIBRARIES = {"fmt": (0.75, 0.90), "rapidjson": (0.88, 0.95)}
LUA = (0.70, 0.90)
OTHER_PROGRAMS = (0.90, 1.00)

# No rule or weight for counters is tuned on these upgrades of drift.py.
HELD_OUT = ("json", "phmap", "inja", "robin", "msgpack")

REPAIR = "match stale.instr --symbols new.instr"


def make_symbols(bench: Bench, directory: str, old: str, new: str) -> None:
    bench.shell(f"cd {directory}; ingest pair/old.profdata -o stale.instr; "
                f"symbols --instr {old} -o old.instr; symbols --instr {new} -o new.instr; "
                "ingest pair/new.profdata -o fresh.instr; "
                "match fresh.instr --old-symbols new.instr --symbols new.instr | cmp - fresh.instr")


def score(bench: Bench, directory: str, scorer: str, bounds: tuple[float, float], has_diff: bool) -> None:
    def benefit(profile: str) -> float:
        return float(bench.shell(f'cd {directory}; "$SHARED"/{scorer}/benefit pair {profile}').split()[-1])

    def repaired(options: str) -> float:
        bench.shell(f"cd {directory}; {REPAIR} {options} | emit --format profdata -o repaired.profdata")
        return benefit("repaired.profdata")

    bench.judge("stale", benefit("pair/old.profdata"))
    bench.judge("with --old-symbols", repaired("--old-symbols old.instr"), must=bounds[0], aim=bounds[1])
    if has_diff:
        bench.judge("and --diff", repaired("--old-symbols old.instr --diff diff"), aim=bounds[1])


def run_held_out(bench: Bench) -> None:
    if not shutil.which("micromamba"):
        print(f"(without micromamba, {', '.join(HELD_OUT)} are left out)")
        return
    for name in HELD_OUT:
        old, new, headers, needs = drift.OWN_PAIRS[name]
        includes = " ".join(f"{drift.install(bench, version)}/{headers}" for version in (old, new))
        flags = " ".join(f"-I{drift.install(bench, package)}/include" for package in needs)
        bench.make(f"repair-{name}",
                   f'"$SHARED"/instr/make-pair $OUT/pair "$ROOT"/tests/data/drift/{name}.cpp {includes} {flags}')
        print(f"match: share of a fresh instrumented profile's saving, {name}")
        make_symbols(bench, f"repair-{name}", "pair/old.bc.zst", "pair/new.bc.zst")
        score(bench, f"repair-{name}", "instr", OTHER_PROGRAMS, has_diff=False)


def run_benefit(bench: Bench) -> None:
    for name, bounds in LIBRARIES.items():
        print(f"match: share of a fresh instrumented profile's saving, {name}")
        bench.make(f"repair-{name}", f'mkdir $OUT; ln -s "$SHARED"/instr/{name} $OUT/pair')
        make_symbols(bench, f"repair-{name}", "pair/old.bc.zst", "pair/new.bc.zst")
        score(bench, f"repair-{name}", "instr", bounds, has_diff=False)
    for name, directory in programs.all_programs(bench).items():
        print(f"match: share of a fresh instrumented profile's saving, {name}")
        make_symbols(bench, directory, "old.modules", "new.modules")
        score(bench, directory, "programs", LUA if name.startswith("lua") else OTHER_PROGRAMS, has_diff=True)


def run_cost(bench: Bench) -> None:
    directory = programs.prepare(bench, "lua")
    make_symbols(bench, directory, "old.modules", "new.modules")
    print("symbols --instr: Lua's modules")
    peer, ours = bench.race(
        ("clang -O2", f"for module in {directory}/new.modules/*; do clang -O2 -w -c $module -o /dev/null; done"),
        ("symbols --instr", f"symbols --instr {directory}/new.modules >/dev/null"))
    bench.judge("times less CPU", peer.cpu / ours.cpu, must=1)

    print("match: Lua's instrumented profile, and ten renamed copies of it")
    bench.shell(f"cd {directory}; mkdir -p tenfold; for file in stale old new; do for copy in {{0..9}}; do "
                r"""sed -E 's/"(function|file)":"/&copy'$copy'_/g' $file.instr; """
                "done >tenfold/$file.instr; done")
    small, large = (bench.time(label, f"cd {place}; {REPAIR} --old-symbols old.instr >/dev/null")
                    for label, place in (("once", directory), ("ten times", f"{directory}/tenfold")))
    bench.judge("seconds", small.wall, must=1, at_most=True)
    bench.judge("times the CPU", large.cpu / small.cpu, must=15, aim=10, at_most=True)
    bench.judge("times the memory", large.peak_mib / small.peak_mib, must=10, at_most=True)


MEMPROF_FLAGS = ("-O2 -gmlt -fdebug-info-for-profiling -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer "
                 "-fno-optimize-sibling-calls -w")
HINTS = "-mllvm -memprof-report-hinted-sizes -mllvm -memprof-ave-lifetime-cold-threshold=1"
COLD = re.compile(r"context hash (\d+) and \w+ alloc type cold: (\d+)")


def edit_source(text: str, edits: str) -> str:
    """Put a program in a namespace, and apply each of the named edits. None changes what it allocates."""
    if "signatures" in edits:
        text = re.sub(r"(unsigned long|std::size_t) n\)", "unsigned n)", text)
    if "lines" in edits:
        text = re.sub(r"\) \{ (return|touch)", r") {\n  // An added line.\n  \1", text)
        text = re.sub(r"^  (park|churn)\((?=[cds])", r"\n    \1(", text, flags=re.MULTILINE)
    namespace = "v2" if "namespace" in edits else "v1"
    start = max(found.end() for found in re.finditer(r"^#(include|define).*\n", text, flags=re.MULTILINE))
    head, body = text[:start], text[start:]
    body, separator, main = body.partition("int main(")
    return f"{head}inline namespace {namespace} {{\n{body}}}\n{separator}{main}"


def profile_memory(bench: Bench, name: str, edits: str) -> str:
    """Return a directory with an edited program, its symbols and its fresh profile."""
    directory = bench.work / f"heap-{name}-{edits.replace(' ', '-')}"
    directory.mkdir(exist_ok=True)
    for source in (bench.shared / "memprof" / name).iterdir():
        if source.suffix in (".cpp", ".h"):
            (directory / source.name).write_text(edit_source(source.read_text(), edits))
    bench.shell(f"cd {directory.name}; clang++ {MEMPROF_FLAGS} -fmemory-profile -Wl,--build-id *.cpp -o app; "
                "MEMPROF_OPTIONS=log_path=stdout ./app >raw; "
                "ingest raw --binary app | emit --format memprof -o fresh; "
                f"clang++ {MEMPROF_FLAGS} -c -emit-llvm -Xclang -disable-llvm-passes *.cpp; symbols *.bc -o symbols")
    return directory.name


def cold_contexts(bench: Bench, directory: str, profile: str) -> dict[str, int]:
    """Return the bytes of each context that clang hints cold."""
    log = bench.shell(f"cd {directory}; clang++ {MEMPROF_FLAGS} {HINTS} -fmemory-profile-use={profile} -c *.cpp 2>&1")
    return {context: int(size) for context, size in COLD.findall(log)}


def run_memprof(bench: Bench) -> None:
    for name in "basic", "inlined":
        old = profile_memory(bench, name, "none")
        for edits in "namespace", "signatures", "lines", "namespace signatures lines":
            print(f"match: share of a fresh MemProf profile's cold bytes, {name}, changed {edits}")
            new = profile_memory(bench, name, edits)
            fresh = cold_contexts(bench, new, "fresh")
            total = sum(fresh.values())
            bench.judge("stale", sum(cold_contexts(bench, new, f"../{old}/fresh").values()) / total)
            salvaged = cold_contexts(bench, new, f"../{old}/fresh -mllvm -memprof-salvage-stale-profile")
            llvm = sum(salvaged.values()) / total
            bench.judge("LLVM's salvage", llvm)
            for label, profile, options in (("with --old-symbols", f"{old}/fresh", f"--old-symbols {old}/symbols"),
                                            ("from the raw profile", f"{old}/raw --binary {old}/app", "")):
                bench.shell(f"ingest {profile} | match --symbols {new}/symbols {options} | "
                            f"emit --format memprof -o {new}/repaired")
                ours = cold_contexts(bench, new, "repaired")
                right = sum(size for context, size in ours.items() if context in fresh)
                bench.judge(label, right / total, must=max(0.9, min(llvm, 1)))
                bench.judge("  bytes that are wrongly cold", sum(ours.values()) - right, must=0, at_most=True)
