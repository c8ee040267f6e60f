"""The index and the source pages."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from harness import SiteTest, integer, needs_shared, remark


def call(callee, file, line):
    return [{"key": "Callee", "function": callee, "file": file, "line": line, "column": 0}]


class RemarksTest(SiteTest):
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
            # The links to one line differ only in the remark that they ask for.
            for link in {link.split("&")[0]: link for link in links}.values():
                url = urlsplit(link)
                self.assertTrue(Path(unquote(url.path)).is_file(), link)
                if url.fragment.startswith("L"):
                    self.page.open(link)
                    self.assertEqual(self.texts(".chosen", "id"), url.fragment.split("&")[:1], link)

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

    def test_a_comparison_has_totals_and_a_filter_for_new_misses(self):
        self.render(remark(function="worse", change="added") + remark(function="better", change="removed")
                    + remark(function="better", change="added", type="passed")
                    + remark(change="added", type="analysis", **{"pass": "asm-printer"}))
        self.assertEqual(self.texts("#changes button"), ["2 new", "1 new and missed", "1 gone"])
        self.assertEqual(self.texts("[name=kind] option")[:3], ["any", "new", "new and missed"])
        self.click("#changes button:nth-child(2)")
        self.assertEqual(self.functions(), ["worse"])
        self.assertEqual(self.texts("#changes button"), ["1 new", "1 new and missed", "0 gone"])

    def test_a_comparison_says_when_nothing_differs(self):
        self.render(remark(change="added", type="analysis", name="AppliedSamples"))
        self.assertIn("Nothing differs", self.text("#changes"))
        self.render("")
        self.assertIn("nothing differs", self.text("main"))

    def test_a_loop_is_not_called_scalar_if_a_copy_was_vectorized(self):
        loop = {"pass": "loop-vectorize", "file": "a.c", "column": 3}
        self.render(remark(**loop, name="MissedDetails", line=1) + remark(**loop, name="MissedDetails", line=2)
                    + remark(**loop, name="Vectorized", line=2, type="passed"))
        alone, copied, _ = self.texts("tr.remark")
        self.assertIn("The loop stays scalar", alone)
        self.assertIn("another copy was vectorized", copied)
        self.assertNotIn("The loop stays scalar", copied)

    def test_a_location_or_a_phrase_is_found_as_it_is_shown(self):
        inlined = [{"value": "'"}, {"key": "Callee", "function": "_Z3fooi"}, {"value": "' not inlined"}]
        self.render(remark(function="one", file="src/tables.h", line=58, column=3, args=inlined)
                    + remark(function="two", file="src/tables.h", line=580, message="inlined, or not")
                    + remark(function="three", file="other.h", line=58))
        for search, found in (("tables.h:58", ["one"]), ("tables.h:58:3", ["one"]), ("tables.h:58:4", []),
                              ("not inlined", ["one", "two"]), ('"not inlined"', ["one"]),
                              ('"\'foo(int)\' NOT"', ["one"]), ('"p / N" other', ["three"]),
                              ("_Z3fooi", ["one"])):
            self.page.fill("q", search)
            self.assertEqual(self.functions(), found, search)

    def test_files_of_one_name_look_different(self):
        self.render(remark(file="src/db/util.c", line=1) + remark(file="src/net/util.c", line=1))
        self.assertEqual(self.texts("tr .place"), ["db/util.c:1", "net/util.c:1"])
        self.assertEqual(self.ranking(2), ["db/util.c", "net/util.c"])

    def test_functions_of_one_name_are_ranked_and_linked_apart(self):
        stream = ""
        for name, line in ("a.c", 1), ("b.c", 2):
            self.write(name, "\n" * 9)
            stream += remark(function="init", file=name, line=5)
            stream += remark(function="main", file=name, line=8, args=call("init", name, line))
        self.render(stream)
        self.assertEqual(self.ranking(3), ["init in a.c", "main in a.c", "init in b.c", "main in b.c"])
        for link, (name, line) in zip(self.texts(".owner a", "href"), [("a.c", 1), ("b.c", 2)], strict=True):
            self.assertRegex(link, f"/{name}-.*#L{line}$")
        self.click(".overview section:nth-child(3) .rank:nth-child(3)")
        self.assertEqual(self.texts("tr .place"), ["b.c:5"])

    def test_a_ranking_keeps_the_telling_end_of_a_name(self):
        labels = {
            "_ZNK3app6detail4LessclEii": "Less::operator()",
            "_ZN3app5TableIiElsIcEEvT_": "Table<...>::operator<<<...>",
            "_ZZN3app3runEvENKUlvE_clEv": "run::'lambda'::operator()",
            "_ZN3app12_GLOBAL__N_14stepEPFviE": "app::step",
            "_ZN41_$LT$demo..Ring$u20$as$u20$demo..Walk$GT$4fold17h1a2b3c4d5e6f7081E": "<Ring as Walk>::fold"}
        self.render("".join(remark(function=name) for name in labels))
        self.assertCountEqual(self.ranking(3), labels.values())

    def test_the_fold_says_when_it_hides_the_hottest_miss(self):
        stream = remark(hotness=10) + remark(type="passed", hotness=9999, file="/usr/include/x.h")
        self.render(stream)
        self.assertEqual(self.texts("#hidden-heat"), [])
        self.render(stream + remark(hotness=860, file="/home/u/.cargo/registry/src/dep/lib.rs"))
        self.assertIn("86 times as hot", self.text("#hidden-heat"))
        self.page.fill("kind", "missed")
        self.assertIn("86 times as hot", self.text("#hidden-heat"))

    def test_hotness_is_exact_to_64_bits(self):
        self.render(remark(function="less", hotness=2**64 - 2) + remark(function="more", hotness=2**64 - 1))
        self.assertEqual([integer(text) for text in self.texts("td .hotness")], [2**64 - 1, 2**64 - 2])

    def test_one_call_site_is_one_place(self):
        self.write("a.c", "\n" * 9)
        self.render("".join(remark(function=f"copy{n}", file="a.c", line=7, column=2, args=call("g", "a.c", 1))
                            for n in range(43)))
        self.open("files/*")
        self.assertEqual(self.text(".callers summary"), "Called from 1 place")

    def test_a_long_name_is_loaded_when_it_is_asked_for(self):
        self.write("a.c", "\n")
        self.render(remark(function=f"_Z1fI300{'x' * 300}Evv", file="a.c", line=1))
        self.open("files/*")
        self.click(".expand")
        self.wait_for("document.querySelector('.expand').ariaExpanded === 'true'")
        self.assertEqual(self.text(".name"), f"void f<{'x' * 300}>()")

    def test_the_message_has_the_room_that_is_left(self):
        self.render("".join(remark(file=f"{'long' * 12}.c", line=123456, column=n + 1) for n in range(200)))
        table, last = self.box("table"), self.box("tr.remark td:last-child")
        self.assertAlmostEqual(last["right"], table["right"], delta=1)
        self.assertGreater(self.box("td.text")["width"], 0.35 * table["width"])
        for width in 1400, 800:
            self.page.resize(width, 900)
            self.assertEqual(set(self.texts(".place .whole", "getClientRects().length")), {1})

    def test_an_empty_input_is_not_a_page_of_remarks(self):
        self.render("")
        self.assertEqual(self.text("h1"), "Nothing to report")
        self.assertEqual(self.texts("input, table"), [])

    def test_a_missing_data_file_is_named(self):
        self.render(remark())
        (self.site / "data/remarks-0.js").unlink()
        self.open("index.html", "#kind=missed")
        self.assertIn("data/remarks-0.js is missing", self.text(".status"))
        self.page.errors.clear()


class LargeSiteTest(SiteTest):
    COUNT = 70_000  # This takes two data files.

    def test_queries_cover_every_data_file_and_other_pages_need_none(self):
        self.write("small.c", "one\n")
        reason = {"name": "Why", "file": "z.c", "line": 1}
        self.render("".join(remark(function=f"fn{n % 5000}_", file="large.c", line=n + 1, hotness=n + 1)
                            for n in range(self.COUNT))
                    + remark(function="small", file="small.c", line=1, hotness=10**6, reasons=[reason])
                    + remark(function="small", type="analysis", message="far away", hotness=0, **reason))
        shares = self.page.run("""new Promise(done => {
            const bar = document.querySelector("progress"), shares = [];
            new MutationObserver(() => bar.checkVisibility() && shares.push(bar.value)).observe(bar, {attributes: true});
            location.hash = "q=fn4999_";
            (function wait() { shares.length && !bar.checkVisibility() ? done(shares) : setTimeout(wait); })();
        })""")
        self.assertTrue(any(0 < share < 1 for share in shares), shares)
        self.assertEqual(self.text(".status strong"), "14 remarks")
        self.page.fill("q", "small.c")
        self.assertEqual(self.texts(".reasons .message"), ["far away"])
        for order, first in ("place", "large.c:1"), ("hotness&reverse=1", "z.c:1"), ("place&reverse=1", "z.c:1"):
            self.open("index.html", f"#sort={order}")
            self.assertEqual(self.texts("tr.remark td > .place")[0], first)

        self.open("files/small.c-*")
        self.shell("rm -r site/data")
        self.reload()
        self.assertEqual(self.texts(".reasons .message"), ["far away"])
        self.assertLess(next(self.site.glob("files/small.c-*")).stat().st_size, 3000)

    @needs_shared
    def test_the_first_screen_is_what_a_query_gives_on_real_remarks(self):
        self.shell('tar -xf "$SHARED"/remarks/corpus.tar.zst --wildcards "*hot/gtest-all.opt.yaml";'
                   "ingest hot/* | render -s /usr/src/googletest -o site")
        screens = []
        for fragment in "", "#sort=kind":
            self.open("index.html", fragment)
            screens.append([self.texts(".rank, .overview .more, .status :is(strong, .key, button, .notice)"),
                            self.texts("tr.remark")[:20]])
        self.assertEqual(*screens)
        self.assertEqual(len(screens[0][1]), 20)
        self.open("files/gtest.cc-*", "#L5493")
        self.assertEqual(self.text("#L5493 .callers summary"), "Called from 1 place")
