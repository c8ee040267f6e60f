"""Compare demangle with c++filt, and demangle and intern with jq."""

from .harness import Bench

PROFILES = {"keystore2": "android-keystore2-2025-03-14.afdo",
            "libart": "android-libart-arm-2023-11-29.afdo",
            "kernel": "cachyos-kernel-v3-2024-11-06.afdo"}


def run(bench: Bench) -> None:
    bench.make("cxx-names", 'llvm-nm -Dj "$LLVM_BIN"/../lib/{libLLVM.so,libclang-cpp.so.22*} | '
                            "sed 's/@.*//' | grep ^_Z | sort -u >$OUT")
    print(f"demangle --text: {bench.shell('wc -l <cxx-names').strip()} distinct names, 5 times")
    repeat = "for i in 1 2 3 4 5; do {} <cxx-names >/dev/null; done".format
    peer, ours = bench.race(("c++filt", repeat("c++filt")),
                            ("demangle --text", repeat("demangle --text")), runs=3 * bench.runs)
    bench.shell("demangle --text cxx-names | cmp - <(llvm-cxxfilt <cxx-names)")
    bench.compare_with_wc("cxx-names " * 5, ours)
    bench.judge("times less CPU", peer.cpu / ours.cpu, must=2)
    bench.judge("times less wall time", peer.wall / ours.wall, aim=4)

    for program, profile in PROFILES.items():
        stream = f"{program}.jsonl"
        bench.shell(f'ingest "$SHARED"/samples/real/{profile} >{stream}')
        inputs = f"{stream} " * 10
        print(f"streams: {program}, 10 times {bench.size(stream) / 1e6:.1f} MB")
        peer = bench.time("jq -c .", f"jq -c . {inputs} >/dev/null")
        for name in "demangle", "intern":
            ours = bench.time(name, f"{name} {inputs} >/dev/null")
            bench.compare_with_wc(inputs, ours)
            bench.judge("times as fast", peer.wall / ours.wall, must=5, aim=10)

    print("sizes: keystore2")
    bench.shell("intern keystore2.jsonl -o interned; intern interned -o interned.zst; "
                "intern --expand interned -o plain.zst")
    for label, name in (("plain", "keystore2.jsonl"), ("interned", "interned"),
                        ("plain, zstd", "plain.zst"), ("interned, zstd", "interned.zst")):
        print(f"  {label:<44}{bench.size(name):>12,} bytes")
    bench.judge("interned against plain", bench.size("interned") / bench.size("keystore2.jsonl"),
                must=0.7, at_most=True)
