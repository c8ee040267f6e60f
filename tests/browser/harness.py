"""What the tests of the site share. They run in headless Chromium: make check-site."""

import atexit
import contextlib
import functools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from benches.chromium import ANSWERED, DRAWN, chromium

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
BIN = Path(os.environ.get("PROFPIPE_BIN", ROOT / "bin"))
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared"))
LLVM_BIN = os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")

needs_shared = unittest.skipUnless(SHARED.is_dir(), f"{SHARED} is missing")


def record(kind, **fields):
    return json.dumps({"kind": kind, **fields}) + "\n"


def remark(**fields):
    return record("remark", **{"type": "missed", "pass": "p", "name": "N", "function": "f", **fields})


def records(stream):
    return [json.loads(line) for line in stream.splitlines()]


def integer(text):
    return int(text.replace(",", ""))


@functools.cache
def browser():
    stack = contextlib.ExitStack()
    atexit.register(stack.close)
    page = stack.enter_context(chromium())
    page.call("Emulation.setFocusEmulationEnabled", enabled=True)
    page.call("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    return page


class SiteTest(unittest.TestCase):
    def setUp(self):
        self.page = browser()
        self.page.load("Page.navigate", url="about:blank")
        self.page.call("Page.resetNavigationHistory")  # A full history drops entries.
        self.page.resize(1400, 900)
        self.page.errors.clear()
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.site = self.scratch / "site"

    def tearDown(self):
        self.assertEqual(self.page.errors, [])

    def shell(self, command, stream=""):
        """Run a command in the scratch directory, with the filters and LLVM on the PATH."""
        env = {**os.environ, "PATH": f"{BIN}:{LLVM_BIN}:{os.environ['PATH']}", "DATA": str(DATA),
               "SHARED": str(SHARED)}
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", command], cwd=self.scratch, env=env,
                              input=stream, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def render(self, stream, sources=None, *flags):
        subprocess.run([BIN / "render", "-s", sources or self.scratch, "-o", self.site, *flags],
                       input=stream.encode(), stderr=subprocess.DEVNULL, check=True)
        self.open("index.html")

    def render_case(self, number, *flags):
        case, = DATA.glob(f"remarks/{number}-*")
        self.render(subprocess.check_output([BIN / "ingest", case], text=True), case, *flags)

    def write(self, name, text):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def open(self, page, fragment=""):
        path, = self.site.glob(page)
        self.page.open(path.as_uri() + fragment)

    def texts(self, selector, field="textContent"):
        return self.page.run(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.{field})")

    def text(self, selector):
        only, = self.texts(selector)
        return only

    def table(self, selector):
        """Return the text of each cell, by row."""
        return self.texts(selector, "cells && [...e.cells].map(cell => cell.textContent)")

    def box(self, selector):
        return self.texts(selector, "getBoundingClientRect().toJSON()")[0]

    def wait_for(self, condition):
        self.page.run(f"""new Promise(function wait(done, fail, tries = 0) {{
            if ({condition}) done(); else if (tries > 2000) fail(new Error("timed out"));
            else setTimeout(wait, 10, done, fail, tries + 1);
        }}).then(() => {ANSWERED})""")

    def click(self, selector):
        self.page.run(f"document.querySelector({json.dumps(selector)}).click();"
                      f"{DRAWN}.then(() => {ANSWERED})")

    def follow(self, selector):
        """Click a link to another page. The delay lets the browser answer before it leaves."""
        self.assertTrue(self.texts(selector), selector)
        self.page.load("Runtime.evaluate", userGesture=True,
                       expression=f"setTimeout(link => link.click(), 50, document.querySelector({json.dumps(selector)}))")

    def point_at(self, selector):
        box = self.texts(selector, "getClientRects()[0].toJSON()")[0]  # A name may wrap.
        self.page.call("Input.dispatchMouseEvent", type="mouseMoved", x=box["x"] + box["width"] / 2,
                       y=box["y"] + box["height"] / 2)
        self.page.run(DRAWN)

    def back(self):
        """Go back to an earlier state of the same page."""
        self.page.run("new Promise(done => { addEventListener('hashchange', done); history.back(); })"
                      f".then(() => {ANSWERED})")

    def reload(self):
        self.page.load("Page.reload")

    def copied_by(self, selector):
        self.click(selector)
        self.wait_for(f"document.querySelector({json.dumps(selector)}).textContent === 'Copied'")
        return self.page.run("navigator.clipboard.readText()")

    def functions(self):
        return self.texts("tr.remark td:last-child .name")

    def ranking(self, number):
        """Return the labels of the passes (1), the files (2) or the functions (3)."""
        return self.texts(f".overview section:nth-child({number}) .label")

    def assert_fits(self):
        self.assertLessEqual(*self.page.run(
            "[document.documentElement.scrollWidth, document.documentElement.clientWidth]"))
