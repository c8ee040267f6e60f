"""The explorer of sample and instrumented profiles, their heat, and the differential view."""

import re

from harness import SiteTest, integer, needs_shared, record, records, remark

SOURCE = "int f() {\n  cold();\n  hot();\n}\nint hot() {\n  work;\n}\n"

# The totals differ from the sums of the lines, as in real profiles. Offset 65535 is line 0.
PROFILE = record(
    "sample", function="f", total=950, head=3,
    lines=[{"offset": 1, "count": 5, "targets": [{"function": "cold", "count": 4}]},
           {"offset": 65535, "count": 105}],
    inlinees=[{"parent": -1, "offset": 2, "function": "<b>", "total": 900,
               "lines": [{"offset": 1, "count": 90, "targets": [{"function": "deep", "count": 9}]}]}],
) + record("sample", function="cold", total=50, head=4, lines=[{"offset": 1, "count": 50}])

SYMBOLS = (record("symbol", function="f", file="a.c", line=1)
           + record("symbol", function="<b>", file="./a.c", line=5))


class ProfileTest(SiteTest):
    def figures(self):
        """Return the cells of each row of the table of functions, by the function's name."""
        return dict(zip(self.texts(".functions .pick"),
                        (cells[1:] for cells in self.table(".functions tbody tr"))))


class SampleTest(ProfileTest):
    def test_the_table_has_the_stated_totals_and_the_calls(self):
        self.render(PROFILE * 2)
        self.assertEqual(self.figures(), {
            "f": ["1,900", "", "100", "6", "", "2", ""], "cold": ["100", "", "100", "8", "1", "", ""],
            "<b>": ["", "1,800", "1,800", "", "", "1", "1"], "deep": ["", "", "", "", "1", "", ""]})
        self.click("#by-self")
        self.assertEqual(self.texts(".functions .pick")[0], "<b>")
        self.click(".functions .pick")
        self.assertEqual(self.texts(".box"), ["all", "f", "<b>"])
        self.assertIn("1,800 samples (90.0%)", self.text(".reading"))
        self.assertEqual(self.texts(".hosts-list .pick, .callees-list .pick"), ["deep", "f"])

    def test_the_selection_outlasts_the_pointer_a_reload_and_a_step_back(self):
        self.write("a.c", SOURCE)
        self.render(PROFILE + SYMBOLS)
        self.click(".box[title^='<b>']")
        self.point_at(".box[title^='f:']")
        self.assertIn("f: 950 samples", self.text(".hovered"))
        self.assertRegex(self.texts(".reading a", "href")[0], r"/a\.c-.*#L5$")
        self.reload()
        self.assertEqual(self.texts(".box.selected, tr.selected .pick"), ["<b>", "<b>"])
        self.click(".box")
        self.assertIn("cold", self.texts(".box"))
        self.back()
        self.assertEqual(self.text(".box.selected"), "<b>")

    def test_a_remark_is_as_hot_as_its_line_within_its_function(self):
        self.write("a.c", SOURCE)
        self.render(PROFILE + SYMBOLS + remark(file="a.c", line=6, function="<b>")
                    + remark(file="a.c", line=2) + remark(file="a.c", line=6)
                    + remark(file="a.c", line=6, function="own", hotness=1))
        self.assertEqual([(row[1], row[5]) for row in self.table("tr.remark")],
                         [("90", "f"), ("5", "f"), ("1", "own"), ("", "<b>")])
        self.follow("a.place")
        self.assertEqual(self.texts(".samples"), ["", "5", "90", "", "", "90", ""])
        self.assertIn("samples", self.text("#unit"))

    def test_line_zero_is_not_a_known_line_and_a_missing_source_is_named(self):
        self.render(PROFILE + SYMBOLS)
        self.assertIn("250 samples; 38.0% of those", self.text("#lines h2"))
        self.assertEqual(self.texts("#lines .place"), ["a.c:3", "a.c:6", "a.c:2"])
        self.assertIn("1 source file not found", self.text(".notice summary"))
        self.follow("#lines .place")
        self.assertEqual(self.text(".chosen h2 span"), "90 samples")

    def test_estimates_are_marked_wherever_they_are_shown(self):
        self.write("a.c", SOURCE)
        estimated = PROFILE.replace('"count": 90,', '"count": 90, "estimated": 30,')
        self.render(estimated + SYMBOLS + remark(file="a.c", line=6) + remark(file="a.c", line=2))
        self.assertEqual(self.texts("td .hotness"), ["≈90", "5"])
        self.follow("a.place")
        self.assertEqual(self.texts(".samples"), ["", "5", "≈90", "", "", "≈90", ""])
        self.open("samples.html")
        self.assertIn("220 were measured and 30 are estimates", self.text("#estimates"))
        self.assertEqual({name: cells[:3] for name, cells in self.figures().items()}, {
            "f": ["≈950", "", "50"], "cold": ["50", "", "50"], "<b>": ["", "≈900", "≈900"], "deep": ["", "", ""]})

    @needs_shared
    def test_a_real_repair_says_how_much_was_measured(self):
        stream = self.shell('pair="$SHARED"/drift/fmt; zstd -qd "$pair"/new.bc.zst -o new.bc;'
                            'ingest "$pair"/old.prof.zst | match --symbols <(symbols new.bc)')
        lines = [line for function in records(stream) for body in [function, *function.get("inlinees", [])]
                 for line in body.get("lines", [])]
        estimated = sum(line.get("estimated", 0) for line in lines)
        self.render(stream)
        self.assertIn(f"{sum(line['count'] for line in lines) - estimated:,} were measured and {estimated:,} are",
                      self.text("#estimates"))

    def test_counts_are_exact_to_64_bits(self):
        self.render(record("sample", function="f", total=2**63 + 1, head=2**53 + 1))
        self.assertEqual([integer(cell) for cell in self.figures()["f"][:3]], [2**63 + 1, 2**63 + 1, 2**53 + 1])

    def test_a_context_is_drawn_below_its_callers(self):
        self.render(record("sample", function="main", context=[], total=10)
                    + record("sample", function="f", context=[{"function": "main", "offset": 1}], total=30))
        self.assertEqual(self.texts(".box", "style.width"), ["100%", "100%", "75%"])
        self.assertEqual({name: cells[0] for name, cells in self.figures().items()}, {"f": "30", "main": "10"})

    @needs_shared
    def test_the_kernel_has_llvms_figures_and_its_coldest_function_can_be_drawn(self):
        profile = '"$SHARED"/samples/real/cachyos-kernel-zen4-*'
        shown = re.findall(r"^Function: (\S+): (\d+), (\d+),",
                           self.shell(f"llvm-profdata show --sample {profile}"), re.MULTILINE)
        theirs = sorted(((int(total), int(head), name) for name, total, head in shown), reverse=True)
        self.render(self.shell(f"ingest {profile}"))
        self.assertEqual([(integer(cells[0]), integer(cells[3]), name) for name, cells in self.figures().items()],
                         theirs[:25])
        self.assertIn(f"{sum(total for total, _, _ in theirs):,} samples", self.text("header .faint"))
        total, _, coldest = min(function for function in theirs if function[0] > 0)
        self.open("samples.html", f"#q={coldest}&fn={coldest}")
        self.assertEqual(self.texts(".box.selected, tr.selected .pick"), [coldest, coldest])
        self.assertIn(f" {total:,} sample", self.text(".reading"))

    @needs_shared
    def test_boxes_of_a_real_library_keep_the_ends_of_their_names(self):
        self.render(self.shell('ingest "$SHARED"/samples/real/android-libbinder-2025-03-14.afdo'))
        labels = [label for label in self.texts(".box") if label]
        self.assertGreater(len(labels), 20)
        self.assertLessEqual(sum(label.startswith("android::") for label in labels), 2)
        self.page.resize(800, 900)
        self.reload()
        self.assert_fits()

    @needs_shared
    def test_the_hottest_miss_of_a_real_build_is_in_a_function_with_samples(self):
        self.shell('pair="$SHARED"/drift/fmt; zstd -qd "$pair"/new.{bc,elf}.zst --output-dir-flat .;'
                   'ingest "$pair"/new.prof.zst >profile;'
                   "opt -O2 new.bc -pass-remarks-output=new.opt.yaml -pass-remarks-filter='gvn|licm' -o /dev/null;"
                   "symbols new.elf | ingest - profile new.opt.yaml | render -o site")
        sampled = {one["demangled"] for one in records(self.shell("demangle profile")) if one.get("total")}
        self.open("index.html", "#system=1")
        self.point_at(".owner .name")
        self.wait_for("document.querySelector('.owner .name').title")
        self.assertIn(self.texts(".owner .name", "title")[0], sampled)
        self.assertGreater(integer(self.texts("td .hotness")[0]), 0)


class CounterTest(ProfileTest):
    def test_the_figures_are_those_of_llvm_profdata(self):
        self.shell('llvm-profdata merge "$DATA"/instr/ir-[ab].profraw -o app.profdata')
        shown = self.shell("llvm-profdata show --all-functions --counts app.profdata")
        counters = [[int(count) for count in text.split(",")]
                    for text in re.findall(r"Block counts: \[(.*)\]", shown)]
        self.render(self.shell("ingest app.profdata"))
        instrumented = [cells[1:4] for cells in self.table(".functions tbody tr") if cells[1]]
        self.assertCountEqual([[integer(cell) for cell in cells] for cells in instrumented],
                              [[sum(own), max(own), len(own)] for own in counters])
        self.assertIn(f"total count of {sum(map(sum, counters)):,}", self.text("header .faint"))

    def test_indirect_calls_link_functions_and_unlike_counters_stay_apart(self):
        targets = [[{"function": "parse", "file": "a.c", "count": 40}, {"guid": "0", "count": 22}]]
        self.render(record("instr", function="serve", hash="1", level="ir", counters=[62, 4], call_targets=targets)
                    + record("instr", function="parse", file="a.c", hash="2", level="ir", counters=[40])
                    + record("instr", function="covered", hash="3", level="front-end", counters=[7, 9]))
        self.assertEqual(self.figures(), {"covered": ["16", "9", "7", "2", "", ""]})
        self.page.fill("profile", "1")
        self.click(".functions .pick")
        self.assertEqual(self.texts(".callees-list li"), ["40parse", "22(not instrumented)"])
        self.click(".callees-list .pick")
        self.assertEqual(self.texts(".box.selected, .callers-list .pick"), ["parse", "serve"])


class ChangeTest(SiteTest):
    def check(self, old, new):
        stream = self.shell(f"compare <(ingest {old}) <(ingest {new})")
        overlap, *changes = records(stream)
        self.render(stream * 2)
        self.assertIn(f"{overlap['overlap']:.3f}%", self.text("h2"))
        self.click("#by-gain")
        self.assertEqual([float(text) for text in self.texts(".points")],
                         sorted((change["gain"] for change in changes), reverse=True))
        self.assertEqual(len(self.texts(".diverging .gain")), sum(change["gain"] > 0 for change in changes))

    def test_counters(self):
        self.check('"$DATA"/instr/ir-a.profraw', '"$DATA"/instr/ir-b.profraw')

    @needs_shared
    def test_samples_of_two_releases(self):
        self.check(*(f'"$SHARED"/samples/real/android-libbinder-{date}.afdo' for date in ("2023-10-11", "2025-03-14")))
        self.page.fill("q", "talkWithDriver")
        self.assertEqual(self.texts(".change .name"), ["android::IPCThreadState::talkWithDriver(bool)"])
