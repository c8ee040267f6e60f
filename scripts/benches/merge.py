"""Compare merge with llvm-profdata on fleets of 200 hosts."""

from .harness import Bench

BASES = {"libbinder": "android-libbinder-2025-03-14.afdo",
         "kernel": "cachyos-kernel-v3-2024-11-06.afdo"}


def run(bench: Bench) -> None:
    for program, base in BASES.items():
        for form in "text", "extbinary":
            fleet = f"{program}-{form}"
            bench.make(fleet, f'"$SHARED"/samples/make-fleet "$SHARED"/samples/real/{base} 200 '
                              f"$OUT --format {form}")
            print(f"merge: {program}, {form}")
            profdata = "llvm-profdata", f"llvm-profdata merge --sample --{form} {fleet} -o theirs"
            peer, ours = bench.race(profdata, ("merge", f"merge --sample --{form} {fleet} -o ours"))
            bench.shell("cmp ours theirs")
            bench.compare_with_wc(f"{fleet}/*", ours)
            bench.judge("times less CPU", peer.cpu / ours.cpu, must=5, aim=10)
            bench.judge("times less wall time", peer.wall / ours.wall, aim=15)

            if program == "libbinder":
                bench.judge("peak MiB", ours.peak_mib, must=100, at_most=True)
                large = bench.time("merge, 2,000 hosts",
                                   f"merge --sample --{form} {f'{fleet} ' * 10} -o ours")
                bench.judge("peak memory against 200 hosts", large.peak_mib / ours.peak_mib,
                            must=1.1, at_most=True)
            if form == "text":
                pipeline = f"ingest {fleet} | merge | emit --format text -o ours"
                peer, piped = bench.race(profdata, ("ingest | merge | emit", pipeline))
                bench.shell("cmp ours theirs")
                bench.compare_with_wc(f"{fleet}/*", piped)
                bench.judge("times less wall time", peer.wall / piped.wall, must=1, aim=6)
