"""The pages of renames, weak variants and memory hints."""

import json

from harness import DATA, SiteTest, needs_shared, record, records

RENAME = record(
    "rename", **{"from": "_ZN3Net5closeEv"}, to="_ZN4File5closeEv", tier="base-name", confidence=0.62,
    samples=70, evidence={"base_name": 1, "scope": 0, "callers": 0.25},
    rivals=[{"function": "_ZN3Tcp5closeEv", "tier": "base-name", "confidence": 0.3, "evidence": {"body": 0.8}}])


class RenameTest(SiteTest):
    def test_a_pair_has_its_confidence_evidence_rivals_and_definition(self):
        self.write("a.cc", "\n" * 9)
        self.render(RENAME * 2 + record("unmatched", function="gone", samples=30)
                    + record("symbol", function="_ZN4File5closeEv", file="a.cc", line=7))
        self.assertIn("70.0% found a new name", self.text("header .faint"))
        self.assertEqual(self.texts("del, ins, .confidence"), ["Net", "File", "doubtful: 0.62"])
        self.assertEqual(self.texts(".for, .against"),
                         ["same base name", "different scope", "25% of its callers now call the new function"])
        self.assertRegex(self.texts(".new a", "href")[0], r"/a\.cc-.*#L7$")
        self.click(".rivals summary")
        self.assertEqual(self.texts(".rivals :is(ins, .for)"), ["Tcp", "body 80% alike"])
        self.page.fill("q", "tcp")
        self.assertEqual(self.texts("main section", "id"), ["rename"])

    def test_a_split_function_counts_once(self):
        self.render("".join(record("rename", **{"from": "f"}, to=to, tier="split", samples=50) for to in "gh")
                    + record("unmatched", function="gone", samples=50))
        self.assertIn("50.0% found a new name", self.text("header .faint"))
        self.assertEqual(self.text("#rename h2 span"), "1 function, 50 samples")

    def test_match_obeys_the_copied_lines(self):
        self.write("symbols", record("symbol", function="_ZN1b3runEv") + record("symbol", function="other"))
        repair = "match --symbols symbols --renames renames --report why >/dev/null; cat why"
        profile = record("sample", function="old name", total=5, lines=[{"offset": 1, "count": 5}])
        self.render(record("rename", **{"from": "old name"}, to="other", samples=5))
        self.write("renames", self.copied_by(".copy:first-child"))
        pair, = records(self.shell(repair, profile))
        self.assertEqual((pair["to"], pair["tier"]), ("other", "forced"))
        self.render(RENAME)
        self.assertEqual(self.copied_by(".copy:last-child"), "!_ZN3Net5closeEv _ZN4File5closeEv\n")

    def test_a_stored_stream_has_its_lost_functions(self):
        self.render((DATA / "streams/1.jsonl").read_text())
        self.open("matches.html")
        self.assertEqual(self.texts("#unmatched .name"), ["gone", "caf\ufffd"])
        self.assertEqual(self.texts("#ambiguous ins"), ["double", "long"])

    def test_names_that_demangle_alike_are_compared_as_symbols(self):
        self.render(record("rename", **{"from": "_ZN1AC1Ev"}, to="_ZN1AC2Ev"))
        self.assertEqual(self.texts("del, ins"), ["1", "2"])

    @needs_shared
    def test_no_real_rename_shows_the_same_text_twice(self):
        self.shell('pair="$SHARED"/drift/rapidjson; zstd -qd "$pair"/new.bc.zst -o new.bc;'
                   'ingest "$pair"/old.prof.zst | match --symbols <(symbols new.bc) --report why >/dev/null;'
                   "render why -o site")
        self.page.resize(800, 900)
        self.open("matches.html", "#rename=1000")
        pairs = self.texts("#rename .names", "children && [e.firstChild.textContent, e.children[1].firstChild.textContent]")
        self.assertGreater(len(pairs), 30)
        self.assertEqual([old for old, new in pairs if old == new], [])
        self.assertEqual(len(self.texts("#rename .new .place")), len(pairs))
        self.assert_fits()


class VariantTest(SiteTest):
    def test_each_definition_is_shown_and_marked_and_a_repeat_counts_once(self):
        self.write("a.cpp", "inline int pick(int x) { return x; }\nint a(int x) { return pick(x); }\n")
        self.write("b.cpp", "\n\ninline int pick(int x) { return x ? 2 : x / 3; }\nint b(int x) { return pick(x); }\n")
        self.render(2 * self.shell("clang++ -O2 -g -c -emit-llvm -Xclang -disable-llvm-passes a.cpp b.cpp;"
                                   "symbols a.bc b.bc | weak-audit --format jsonl"))
        self.assertEqual(self.texts(".definitions a"), ["a.cpp:1", "b.cpp:3"])
        self.follow("tr:nth-child(2) .definitions a")
        self.assertIn("2 bodies differ", self.text("#L3 .mark"))


class MemoryTest(SiteTest):
    def hints(self, options="", contexts=None):
        contexts = contexts or self.shell('ingest "$DATA"/memprof/site.yaml')
        return self.shell(f"hint-report --format=jsonl --sweep --cold-threshold=80 {options}", contexts)

    def test_hints_have_a_page_a_plot_and_marks_on_the_source(self):
        self.write("a.cpp", "void* make() {\n  return new char;\n}\n")
        self.write("symbols", record("symbol", function="_Z4makev", file="a.cpp", line=1))
        self.render(2 * self.hints("--names symbols"))
        self.assertEqual(self.texts(".site :is(.hotness, .badge)"), ["1,000", "dominant cold"])
        self.assertEqual(self.texts(".plot .rule"), ["now 80", "recommended 100"])
        self.assertIn("900 cold bytes captured", self.text("#reading"))
        self.open("files/a.cpp-*")
        self.follow("#L2 .mark a")
        self.assertEqual(self.texts(".contexts .name"), ["load()", "serve()"])

    def test_the_cold_share_leaves_out_duplicates_as_llvm_does(self):
        contexts = records(self.shell('ingest "$DATA"/memprof/site.yaml'))
        cold = next(context for context in contexts if context.get("total_size") == 900)
        stream = "".join(json.dumps(one) + "\n" for one in [*contexts, {**cold, "ordinal": 1, "total_size": 800}])
        self.assertIn("90.0% cold", self.shell("hint-report --cold-threshold=80", stream))
        hints = self.hints(contexts=stream)
        for stored in hints, self.shell("jq -c 'del(.site_bytes, .site_cold_bytes)'", hints):
            self.render(stored)
            self.assertEqual(self.text(".site summary > .faint"), "90.0% cold")

    def test_a_threshold_is_pinned_by_key_or_click_and_names_its_flag(self):
        self.render(self.hints())
        self.page.run("document.querySelector('.plot').focus()")
        for key in "PageUp", "ArrowLeft":
            self.page.press(key)
        self.point_at(".strip:nth-child(6)")
        self.assertIn("At 5: 900 cold", self.text("#reading"))
        self.point_at("h1")
        self.assertIn("At 91: 0 cold", self.text("#reading"))
        self.reload()
        self.assertEqual(self.copied_by("#flag .copy"), "-mllvm -memprof-matching-cold-threshold=91\n")
        self.page.run("document.querySelector('.strip').dispatchEvent(new Event('click'))")
        self.assertEqual(self.text("#flag code"), "-mllvm -memprof-matching-cold-threshold=0")
