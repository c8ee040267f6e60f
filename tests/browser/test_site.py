"""The site in headless Chromium: make check-site."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote, urlsplit

from benches.chromium import DRAWN, chromium

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/data/remarks"
BIN = Path(os.environ.get("PROFPIPE_BIN", ROOT / "bin"))


def remark(**fields):
    return json.dumps({"kind": "remark", "type": "missed", "pass": "p", "name": "N",
                       "function": "f", **fields}) + "\n"


class SiteTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.page = cls.enterClassContext(chromium())

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.site = self.scratch / "site"

    def tearDown(self):
        self.assertEqual(self.page.errors, [])

    def render(self, stream, sources=None, *flags):
        subprocess.run([BIN / "render", "-s", sources or self.scratch, "-o", self.site, *flags],
                       input=stream.encode(), stderr=subprocess.DEVNULL, check=True)
        self.open("index.html")

    def render_case(self, number, *flags):
        case, = CASES.glob(f"{number}-*")
        self.render(subprocess.check_output([BIN / "ingest", case], text=True), case, *flags)

    def open(self, page, fragment=""):
        path, = self.site.glob(page)
        self.page.open(path.as_uri() + fragment)

    def texts(self, selector, field="textContent"):
        return self.page.run(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.{field})")

    def click(self, selector):
        self.page.run(f"document.querySelector({json.dumps(selector)}).click(); {DRAWN}")

    def functions(self):
        return self.texts("tr.remark td:last-child .name")

    def test_hints_have_a_page_a_plot_and_marks_on_the_source(self):
        (self.scratch / "a.cpp").write_text("void* make() {\n  return new char;\n}\n")
        (self.scratch / "symbols").write_text(
            json.dumps({"kind": "symbol", "function": "_Z4makev", "file": "a.cpp", "line": 1}))
        contexts = subprocess.check_output([BIN / "ingest", ROOT / "tests/data/memprof/site.yaml"])
        self.render(subprocess.check_output(
            [BIN / "hint-report", "--format=jsonl", "--sweep", "--cold-threshold=80",
             "--names", self.scratch / "symbols"], input=contexts).decode())
        self.assertEqual(self.texts(".site .badge"), ["dominant cold"])
        self.assertEqual(self.texts(".plot .rule"), ["now 80", "recommended 100"])
        self.assertIn("900 cold bytes captured", self.texts("#reading")[0])
        self.open("files/a.cpp-*")
        link, = self.texts("#L2 .mark a", "href")
        self.page.open(link)
        self.page.run(DRAWN)
        self.assertEqual(self.texts(".contexts .name"), ["load()", "serve()"])

    def test_samples_give_heat_a_flame_graph_and_a_rank_to_remarks(self):
        (self.scratch / "a.c").write_text("int f() {\n  cold();\n  hot();\n}\nint hot() {\n  work;\n}\n")
        records = [
            {"kind": "symbol", "function": "f", "file": str(self.scratch / "a.c"), "line": 1},
            {"kind": "symbol", "function": "<b>", "file": "./a.c", "line": 5},
            {"kind": "sample", "function": "f", "total": 95, "lines": [{"offset": 1, "count": 5}],
             "inlinees": [{"parent": -1, "offset": 2, "function": "<b>", "total": 90,
                           "lines": [{"offset": 1, "count": 90}]}]}]
        twice = "".join(json.dumps(record) + "\n" for record in records) * 2
        self.render(twice + remark(file="a.c", line=2, function="second")
                    + remark(file="a.c", line=3, function="first")
                    + remark(file="a.c", line=6, function="own", hotness=1))
        self.assertEqual(self.functions(), ["first", "second", "own"])
        self.page.open(self.texts("a.place", "href")[0])
        self.assertEqual(self.texts(".samples"), ["", "10", "180", "", "", "180", ""])
        self.open("samples.html")
        self.assertEqual(self.texts(".box"), ["all", "f", "<b>"])
        self.click(".box:last-child")
        self.assertEqual(set(self.texts(".box", "style.width")), {"100%"})
        self.assertIn("180 samples (94.7%)", self.texts(".reading")[0])

    def test_every_kind_has_its_page_until_a_later_run_lacks_it(self):
        self.render((ROOT / "tests/data/streams/1.jsonl").read_text())
        self.assertEqual(len(self.texts("nav a")), 5)
        self.open("matches.html")
        self.assertIn("collatz::length(long)", self.texts("#rename .name"))
        self.assertEqual(self.texts("#unmatched .name"), ["gone", "caf\ufffd"])
        self.open("variants.html")
        self.assertIn("control-flow, calls", self.texts(".finding .badge"))
        self.render(remark())
        self.assertEqual([page.name for page in self.site.glob("*.html")], ["index.html"])

    def test_six_kinds_are_told_apart_and_verdicts_have_reasons(self):
        self.render_case(1)
        self.assertEqual(len(set(self.texts("tr.remark .badge"))), 6)
        self.page.fill("kind", "failure")
        self.assertEqual(self.texts(".reasons .place"), ["loops.c:10:10"])
        self.open("files/loops.c-*")
        self.assertIn("reorder floating-point", self.texts("#L3 .reasons .message")[0])
        self.assertIn("-ffast-math", self.texts("#L3 .reasons .advice")[0])
        self.assertIn("for", self.texts("#L3 .t-keyword"))

    def test_search_and_filters_live_in_the_url(self):
        self.render_case(7)
        self.assertEqual(self.functions(), ["near(int)", "far(int)", "other(int)"])
        self.page.fill("hotness", "300")
        self.assertEqual(self.functions(), ["near(int)", "far(int)"])
        self.page.fill("q", "BOTH.h far(")
        self.open("index.html", self.page.run("location.hash"))
        self.assertEqual(self.functions(), ["far(int)"])
        self.assertEqual(self.texts("[name=q]", "value"), ["BOTH.h far("])
        for name, value, count in ("function", "other", 1), ("file", "none.h", 0):
            self.open("index.html")
            self.page.fill(name, value)
            self.assertEqual(len(self.functions()), count)

    def test_sorting(self):
        self.render_case(7)
        self.click("#by-function")
        self.assertEqual(self.functions(), ["far(int)", "near(int)", "other(int)"])
        self.click("#by-function")
        self.assertEqual(self.functions(), ["other(int)", "near(int)", "far(int)"])

    def test_system_headers_and_bookkeeping_are_folded_not_dropped(self):
        self.render(remark(function="own") + remark(function="system", file="/usr/include/x.h")
                    + remark(function="books", **{"pass": "asm-printer"}))
        self.assertEqual(self.functions(), ["own"])
        self.click("#unfold")
        self.assertCountEqual(self.functions(), ["own", "system", "books"])

    def test_markup_stays_text(self):
        self.render_case(2)
        self.assertIn("operator<<(Out&, int)", self.texts(".name", "title"))
        self.assertTrue(any("at callsite wrap<input>:0;" in text for text in self.texts(".message")))

        markup = "</script><!--<img src=x onerror=alert(1)>`${alert(1)}`\\"
        (self.scratch / "<b>&#.c").write_text(markup)
        self.render(remark(function=markup, message=markup, file="<b>&#.c", line=1))
        self.assertEqual(self.texts(".message"), [markup])
        self.open("files/*")
        self.assertEqual(self.texts(".line code, h1, .name"), ["<b>&#.c", markup, markup])
        self.assertEqual(self.texts("img, b"), [])

    def test_no_link_is_dead(self):
        for case in 2, 4, 5, 6, 8:
            self.render_case(case)
            links = set()
            for path in self.site.rglob("*.html"):
                self.page.open(path.as_uri())
                links.update(self.texts("a:not(.number)", "href"))
            for link in links:
                url = urlsplit(link)
                self.assertTrue(Path(unquote(url.path)).is_file(), link)
                if url.fragment.startswith("L"):
                    self.page.open(link)
                    self.assertEqual(len(self.texts(f"#{url.fragment}")), 1, link)

    def test_callees_link_to_their_line_and_back(self):
        self.render_case(2)
        self.open("files/show.cpp-*")
        self.assertTrue(any(link.endswith("#L3") for link in self.texts(".message a", "href")))
        self.click("#L3 .callers summary")
        self.assertRegex(self.texts("#L3 .callers .place")[0], r"^show\.cpp:\d+")

    def test_columns_count_bytes(self):
        self.render_case(3)
        for name, lines in ("latin1.c", 5), ("utf8.c", 3):
            self.open(f"files/{name}-*")
            self.assertEqual(len(self.texts(".line")), lines)
            line, = self.texts(".stop .line code")
            before, = self.texts(".caret span")
            self.assertTrue(line[len(before):].startswith("ext"), (line, before))

    def test_remarks_without_a_place_can_be_read(self):
        self.render_case(4)
        self.assertIn("1 source file not found", self.texts(".notice summary")[0])
        self.open("index.html", "#bookkeeping=1")
        self.assertEqual(len(self.texts("tr.remark .message")), 5)
        self.open("files/here.c-*")
        self.assertIn("Line 40, past the end of the file", self.texts("h2"))
        self.open("files/gone.c-*")
        self.assertEqual(len(self.texts(".message")), 1)

    def test_a_crowded_line_stays_small_and_keys_step_on(self):
        (self.scratch / "a.c").write_text("one\ntwo\nthree\n")
        self.render("".join(remark(file="a.c", line=1, message=str(n)) for n in range(5000))
                    + remark(file="a.c", line=3))
        self.open("files/*")
        self.assertEqual(len(self.texts("#L1 .remark")), 1)
        self.click("#L1 .more")
        self.assertEqual(len(self.texts("#L1 .remark")), 51)
        for key, line in ("n", "#L1"), ("n", "#L3"), ("p", "#L1"):
            self.page.press(key)
            self.assertEqual(self.page.run("location.hash"), line)

    def test_the_demangler_holds_on_every_page(self):
        self.render_case(7, "--demangler", "sed s/^/X/", "-j4")
        for page in "index.html", "files/*":
            self.open(page)
            self.assertEqual({name[0] for name in self.texts(".name")}, {"X"})

    def test_changes_show_on_the_source(self):
        (self.scratch / "a.c").write_text("one\ntwo\n")
        self.render(remark(file="a.c", line=1, change="removed")
                    + remark(file="a.c", line=2, change="added"))
        self.open("files/*")
        self.assertEqual(self.texts("#L1 .removed, #L2 .added"), ["− Gone", "+ New"])
