"""Time the filters that read much of a stream, on one thread and on all cores."""

from .harness import Bench


def run(bench: Bench) -> None:
    bench.make_corpus()
    bench.make("libbinder-text", '"$SHARED"/samples/make-fleet '
               '"$SHARED"/samples/real/android-libbinder-2025-03-14.afdo 200 $OUT --format text')
    bench.make("fleet.jsonl", "ingest libbinder-text -o $OUT")
    bench.make("remarks.jsonl", "ingest corpus/yaml -o $OUT")
    for command in ("ingest libbinder-text", "merge fleet.jsonl", "demangle fleet.jsonl", "intern fleet.jsonl",
                    "merge remarks.jsonl", "summary remarks.jsonl", "compare remarks.jsonl remarks.jsonl"):
        print(f"threads: {command}")
        alone, shared = bench.race(("one thread", f"{command} -j 1 >/dev/null"),
                                   ("all cores", f"{command} >/dev/null"))
        bench.judge("times less wall time", alone.wall / shared.wall, must=0.95)

    print("ingest: GCC's optimization record")
    bench.make("gcc-record", "mkdir $OUT; g++ -O3 -c -fsave-optimization-record -I/usr/src/googletest/googletest{,/include} "
               "/usr/src/googletest/googletest/src/gtest-all.cc -o $OUT/all.o")
    peer, ours = bench.race(("zcat", "zcat gcc-record/*.gz >/dev/null"), ("ingest", "ingest gcc-record >/dev/null"))
    bench.judge("MB of JSON", int(bench.shell("zcat gcc-record/*.gz | wc -c")) / 1e6)
    bench.judge("times the CPU of zcat", ours.cpu / peer.cpu)
