"""Drive headless Chromium over its debugging pipe."""

import base64
import fcntl
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-back-forward-cache",
         "--remote-debugging-pipe", "--window-size=1400,1000"]

# This promise resolves once the page has been drawn.
DRAWN = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"

# This one first waits until the page has answered its query.
ANSWERED = f"""new Promise(function wait(done) {{
    if (document.querySelector('[aria-busy]')) setTimeout(wait, 5, done); else done();
}}).then(() => {DRAWN})"""


class Page:
    """A browser tab. `errors` collects uncaught exceptions and what the browser logs as errors."""

    def __init__(self, commands: BinaryIO, answers: BinaryIO) -> None:
        self.errors: list[str] = []
        self._commands, self._answers = commands, answers
        self._unread = b""
        self._count = 0
        self._loaded = False
        self._session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log":
            self.call(f"{domain}.enable")
        self.call("Performance.enable", timeDomain="threadTicks")

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            if not (block := self._answers.read(1 << 20)):
                raise EOFError("Chromium has gone")
            self._unread += block
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        method, params = message.get("method"), message.get("params")
        self._loaded |= method == "Page.loadEventFired"
        if method == "Runtime.exceptionThrown" or (
                method == "Log.entryAdded" and params["entry"]["level"] == "error"):
            self.errors.append(json.dumps(params))
        return message

    def call(self, method: str, **params: Any) -> Any:
        self._count += 1
        request = {"id": self._count, "method": method, "params": params, **self._session}
        self._commands.write(json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self._count:
            pass
        if "error" in message or "exceptionDetails" in message["result"]:
            raise RuntimeError(f"{method}: {message}")
        return message["result"]

    def run(self, script: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True)
        return answer["result"].get("value")

    def open(self, url: str) -> float:
        """Load a page anew, and return the seconds until it was drawn."""
        self.load("Page.navigate", url="about:blank")
        return self.load("Page.navigate", url=url)

    def load(self, method: str, **params: Any) -> float:
        """Call a method that loads a page, and return the seconds until that was drawn."""
        self._loaded = False
        self.call(method, **params)
        while not self._loaded:
            self._receive()
        return float(self.run(f"{ANSWERED}.then(() => performance.now())")) / 1000

    def cpu_seconds(self) -> float:
        """Return the CPU time of the page's main thread so far, which other load hardly changes."""
        metrics = self.call("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def fill(self, name: str, value: str) -> float:
        """Set a filter as typing would, and return the seconds until the answer was drawn."""
        return float(self.run(f"""{{
            const start = performance.now(), input = document.querySelector('[name={name}]');
            input.value = {json.dumps(value)};
            input.dispatchEvent(new Event('input'));
            {ANSWERED}.then(() => performance.now() - start)
        }}""")) / 1000

    def press(self, key: str) -> None:
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key)

    def screenshot(self, path: Path) -> None:
        self.run(DRAWN)
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


@contextmanager
def chromium() -> Iterator[Page]:
    """Start $CHROMIUM, or chromium."""
    their_input, commands = os.pipe()
    answers, their_output = os.pipe()

    def connect() -> None:
        """Move the pipes to descriptors 3 and 4, where Chromium expects them."""
        moved = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
        for wanted, end in enumerate(moved, 3):
            os.dup2(end, wanted)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [os.environ.get("CHROMIUM", "chromium"), *FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        browser = subprocess.Popen(command, preexec_fn=connect, close_fds=False,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(their_input)
        os.close(their_output)
        try:
            with open(commands, "wb", 0) as writer, open(answers, "rb", 0) as reader:
                yield Page(writer, reader)
        finally:
            browser.terminate()
            browser.wait()
