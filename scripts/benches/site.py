"""Render two million distinct remarks, and time the site in a browser."""

from pathlib import Path
from statistics import median

from .chromium import ANSWERED, Page, chromium
from .harness import Bench
from .remarks import SOURCES

COPIES = 32
SMALL_PAGE = "prime_tables.h"

# Each copy of the corpus has sources and function names of its own, and shares the system's headers.
COPY = r"""sed -E 's/("function":"[^"]*)/\1.__uniq.'$n'/g; s|"file":"google|"file":"copy'$n'/google|g'"""

QUERIES = [("q", "e"), ("q", "string"), ("q", "loop not vectorized"), ("q", "no_such_word"),
           ("q", '"will not be inlined into"'), ("q", f"{SMALL_PAGE}:58"), ("kind", "missed"),
           ("function", "vector"), ("file", "gtest.cc"), ("system", ""), ("q", "_ZN7testing4Test")]


def make_inputs(bench: Bench) -> None:
    bench.make_corpus()
    bench.make("distinct.jsonl", "ingest corpus/yaml | sort -u | jq -c 'del(.message)' >$OUT")
    bench.make("copies", f"mkdir $OUT; for n in $(seq {COPIES}); do cp -r {SOURCES} $OUT/copy$n; done")
    bench.make("millions.jsonl.zst",
               f"for n in $(seq {COPIES}); do {COPY} distinct.jsonl; done | zstd -q -o $OUT")
    bench.make("tiny.jsonl", f"n=1; grep -F {SMALL_PAGE} distinct.jsonl | {COPY} >$OUT")


def time_opening(page: Page, path: Path) -> tuple[float, float]:
    """Return the seconds until a page is drawn, and the CPU time that its main thread takes."""
    return page.open(path.as_uri()), page.cpu_seconds()


def compare_pages(page: Page, large: Path, small: Path, runs: int) -> float:
    """Open two pages in turns, print the median times, and return the median ratio of wall times."""
    rounds = [(time_opening(page, large), time_opening(page, small)) for _ in range(runs)]
    for side, label in enumerate(("in the large site", "in the small site")):
        wall, cpu = (median(times[side][i] for times in rounds) for i in (0, 1))
        print(f"  {large.name.split('-')[0]} {label}: {cpu:.3f} s CPU, {wall:.3f} s wall")
    return median(ours[0] / theirs[0] for ours, theirs in rounds)


def time_query(page: Page, index: Path, name: str, value: str, is_first: bool) -> tuple[float, float]:
    """The first query is typed as soon as the index is drawn, so it includes loading the data."""
    if is_first:
        page.open(index.as_uri())
    else:
        page.run(f"location.hash = ''; {ANSWERED}")
    page.run(f"document.querySelector('[name={name}]').checked = true")
    before = page.cpu_seconds()
    return page.fill(name, value), page.cpu_seconds() - before


def run(bench: Bench) -> None:
    make_inputs(bench)
    print("render: two million remarks")
    cost = bench.time("render", "render millions.jsonl.zst -s copies -o large-site", runs=1)
    bench.judge("peak MiB", cost.peak_mib, must=700, aim=400, at_most=True)
    bench.shell(f"render tiny.jsonl -s copies -o tiny-site; render distinct.jsonl -s {SOURCES} -o site")

    large, tiny, corpus = (bench.work / name for name in ("large-site", "tiny-site", "site"))
    source, = (path.relative_to(tiny) for path in tiny.glob(f"files/{SMALL_PAGE}-*"))
    with chromium() as page:
        runs = 5 * bench.runs
        bench.judge("source page, times that in a tiny site",
                    compare_pages(page, large / source, tiny / source, runs),
                    must=1.5, aim=1.1, at_most=True)
        bench.judge("first screen, times that of the corpus",
                    compare_pages(page, large / "index.html", corpus / "index.html", runs),
                    must=2, aim=1, at_most=True)
        for label, is_first in ("first query", True), ("later query", False):
            (wall, cpu), query = max(
                (min(time_query(page, large / "index.html", *query, is_first) for _ in range(bench.runs)),
                 query) for query in QUERIES)
            print(f"  the slowest {label} is {'='.join(query)}: {cpu:.3f} s CPU")
            bench.judge(f"seconds for the slowest {label}", wall, must=3, aim=0.5, at_most=True)
