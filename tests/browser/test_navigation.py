"""Links between pages, and the state that the URL keeps."""

from harness import DATA, SiteTest, remark

EVERY_KIND = (DATA / "streams/1.jsonl").read_text() + (DATA / "streams/1-instr.jsonl").read_text()


class NavigationTest(SiteTest):
    def render_long_file(self):
        self.write("a.c", "int x;\n" * 2000)
        self.render("".join(remark(file="a.c", line=line, type=kind, function=f"f{line}")
                            for line in [*range(10, 1000, 10), 1075, 1090] for kind in ("missed", "passed")))

    def scroll_to(self, y):
        self.page.run(f"window.before = location.hash; scrollTo(0, {y})")
        self.wait_for("location.hash !== window.before")

    def test_every_page_links_to_the_others_until_a_later_run_lacks_them(self):
        self.render(EVERY_KIND)
        pages = sorted(page.name for page in self.site.glob("*.html"))
        self.assertEqual(pages, ["changes.html", "counters.html", "index.html", "matches.html",
                                 "memory.html", "samples.html", "variants.html"])
        self.page.resize(800, 900)
        for page in *pages, "files/shop.cpp-*":
            self.open(page)
            self.assertEqual(sorted(link.rpartition("/")[2] for link in self.texts("nav a", "href")), pages)
            self.assert_fits()
        self.render(remark())
        self.assertEqual([page.name for page in self.site.glob("*.html")], ["index.html"])

    def test_narrowing_is_one_history_entry_however_it_was_typed(self):
        self.render_case(7)
        for typed in "f", "fa", "far":
            self.page.fill("q", typed)
        self.page.fill("hotness", "999999")
        self.assertEqual(self.functions(), [])
        self.back()
        self.assertEqual(self.functions(), ["far(int)"])
        self.back()
        self.assertEqual((len(self.functions()), self.texts("[name=q]", "value")), (3, [""]))

    def test_the_way_back_to_the_index_keeps_its_filters(self):
        self.render(EVERY_KIND + remark(file="a.c", line=1, function="wanted"))
        self.page.fill("q", "wanted")
        self.follow("tr.remark a.place")
        self.follow("nav a[href*=memory]")
        self.follow("nav a[href*='index.html']")
        self.assertEqual(self.functions(), ["wanted"])

    def test_the_index_keeps_its_rows_and_its_scroll_position(self):
        self.render_long_file()
        for _ in range(4):
            self.click("main > .more")
        self.scroll_to(4000)
        self.reload()
        self.assertEqual(self.page.run("scrollY"), 4000)
        self.follow("tr.remark:nth-child(130) a.place")
        history = self.page.call("Page.getNavigationHistory")
        self.page.load("Page.navigateToHistoryEntry", entryId=history["entries"][-2]["id"])
        self.assertEqual(self.page.run("scrollY"), 4000)

    def test_a_source_page_keeps_its_checkboxes_and_its_scroll_position(self):
        self.render_long_file()
        self.open("files/*", "#L500")
        self.click("[name=passed]")
        self.scroll_to("scrollY + 3000")
        line = self.page.run("document.elementFromPoint(300, 400).closest('.row').id")
        top = self.box(f"#{line}")["top"]
        self.reload()
        self.assertAlmostEqual(self.box(f"#{line}")["top"], top, delta=2)
        self.assertEqual(self.texts("header input", "checked"), [True, False])
        self.click(f"#{line} a.number")
        self.assertEqual((self.texts(".chosen", "id"), self.texts(".remark.passed")), ([line], []))

    def test_keys_step_on_from_a_line_without_remarks(self):
        self.render_long_file()
        for key, line in ("n", "L1090"), ("p", "L1075"):
            self.open("files/*", "#L1081")
            self.page.press(key)
            self.assertEqual(self.texts(".chosen", "id"), [line])

    def test_the_clicked_remark_is_in_view_whatever_would_hide_it(self):
        self.write("a.c", "int x;\n" * 300)
        crowd = "".join(remark(file="a.c", line=200, column=column, message=f"m{n}")
                        for column in range(1, 31) for n in range(9))
        self.render(crowd + remark(file="a.c", line=200, column=30, message="needle one")
                    + remark(file="a.c", line=200, message="needle two", **{"pass": "asm-printer"}))
        for message in "needle one", "needle two":
            self.open("index.html", f"#bookkeeping=1&q={message}")
            self.follow("tr.remark a.place")
            self.assertEqual(self.text(".wanted .message"), message)
            top = self.box(".wanted")["top"]
            self.assertTrue(80 < top < 800, (message, top))
