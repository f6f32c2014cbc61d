"""Drives a stock Firefox through its own Marionette protocol. Playwright needs a build of its own."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.harness.api import eventually

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER = "\ue007"

_FIND = """
const [selector, text] = arguments;
const isReady = (each) => !each.closest("[inert], [aria-busy=true]") && each.textContent.includes(text);
return [...document.querySelectorAll(selector)].find(isReady) ?? null;
"""


class Firefox:
    """Elements are named by a CSS selector and a part of their text, and waited for."""

    def __init__(self, stream):
        self._stream = stream
        self._read()  # its greeting
        self._call("NewSession", {})
        self._call("SetWindowRect", {"width": 1440, "height": 1000})

    def visit(self, address):
        self._call("Navigate", {"url": address})

    def find(self, selector, text=""):
        """The element's reference."""
        (reference,) = eventually(lambda: self._run(_FIND, selector, text), 60).values()
        return reference

    def texts(self, selector):
        self.find(selector)
        return self._run(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector
        )

    def click(self, selector, text=""):
        self._call("ElementClick", {"id": self.find(selector, text)})

    def fill(self, selector, text):
        self._call("ElementClear", {"id": (element := self.find(selector))})
        self._call("ElementSendKeys", {"id": element, "text": text})

    def choose(self, selector, *files):
        self._call("ElementSendKeys", {"id": self.find(selector), "text": "\n".join(map(str, files))})

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._call("PerformActions", {"actions": [{"type": "key", "id": "keys", "actions": strokes}]})

    def _run(self, script, *arguments):
        return self._call("ExecuteScript", {"script": script, "args": arguments})["value"]

    def _call(self, command, parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._read()
        assert not error, f"{command}: {error['message']}"
        return result

    def _read(self):
        length = b""
        while (character := self._stream.read(1)).isdigit():
            length += character
        return json.loads(self._stream.read(int(length)))


@contextmanager
def firefox(folder):
    """Its profile is in `folder`, and its downloads go there too."""
    preferences = {
        "marionette.port": 0,
        "network.dns.disabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    (profile := folder / "profile").mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = int(eventually(lambda: announced.exists() and announced.read_text()))
            with socket.create_connection(("127.0.0.1", port), 120) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
