"""Compare ingest and render with LLVM's tools, and time the site in a browser."""

from .chromium import chromium
from .harness import Bench

SOURCES = "/usr/src/googletest"


def in_browser(bench: Bench) -> None:
    site = bench.work / "site"
    pages = [site / "index.html", max(site.glob("files/*"), key=lambda page: page.stat().st_size),
             *site.glob("files/basic_string.h-*")]  # This page has the most remarks.
    print("the site in Chromium")
    with chromium() as page:
        for path in pages:
            seconds = min(page.open(path.as_uri()) for _ in range(bench.runs))
            bench.judge(f"seconds to draw {path.name.split('-')[0]}", seconds, must=2, aim=0.5,
                        at_most=True)
        page.open(pages[0].as_uri())
        page.fill("q", "first")  # This waits for the data files. The site suite times that.
        slowest = max(min(page.fill("q", words) for _ in range(bench.runs))
                      for words in ("e", "string", "loop not vectorized"))
        bench.judge("seconds for the slowest search", slowest, must=0.1, at_most=True)


def run(bench: Bench) -> None:
    bench.make_corpus()
    tenfold = "corpus/yaml " * 10
    print("ingest: remarks")
    peer, ours = bench.race(("llvm-remarkutil count", "for file in corpus/yaml/*; do "
                             'llvm-remarkutil count --parser=yaml "$file" >/dev/null; done'),
                            ("ingest", "ingest corpus/yaml >/dev/null"))
    large = bench.time("ingest, ten times the corpus", f"ingest {tenfold} >/dev/null")
    bench.compare_with_wc("corpus/yaml/*", ours)
    bench.judge("times as fast", peer.wall / ours.wall, must=5, aim=15)
    bench.judge("peak memory at ten times", large.peak_mib / ours.peak_mib, must=1.1, at_most=True)

    print("render")
    peer = bench.time("opt-viewer.py", '/usr/bin/python3 "$LLVM_BIN"/../share/opt-viewer/'
                      f"opt-viewer.py -n -j1 -s {SOURCES} -o their-site corpus/yaml", runs=1)
    ours = bench.time("ingest | render", f"ingest corpus/yaml | render -s {SOURCES} -o site")
    large = bench.time("the same, ten times the corpus",
                       f"ingest {tenfold} | render -s {SOURCES} -o site")
    bench.compare_with_wc("corpus/yaml/*", ours)
    bench.judge("times less CPU", peer.cpu / ours.cpu, must=30, aim=100)
    bench.judge("times less memory", peer.peak_mib / ours.peak_mib, must=1)
    bench.judge("MB of output", int(bench.shell("du -sb site").split()[0]) / 1e6, must=25,
                at_most=True)
    bench.judge("CPU at ten times", large.cpu / ours.cpu, must=11, at_most=True)
    bench.judge("peak memory at ten times", large.peak_mib / ours.peak_mib, must=1.1, at_most=True)
    in_browser(bench)
