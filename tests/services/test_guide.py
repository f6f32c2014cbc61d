"""The guide's feed, run as it is written, apart from its ports and its names."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import onixcheck
import pytest
from lxml import etree

from tests.harness.api import fresh
from tests.harness.suite import EXAMPLES, REPOSITORY, free_port

GUIDE = (REPOSITORY / "docs" / "guide.md").read_text()
SCRIPT = "".join(
    re.findall(r"^```sh\n(.*?)^```", GUIDE.partition("\n## A feed")[2], re.DOTALL | re.MULTILINE)
)


def run(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {
        **os.environ,
        "PATH": path,
        "no_proxy": "127.0.0.1",
    }
    with (folder / "output").open("w") as output:
        command = ["bash", "-euo", "pipefail", "-c", script]
        shell = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output, process_group=0
        )
    try:
        assert shell.wait(180) == 0, (folder / "output").read_text()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    return (folder / "output").read_text()


@pytest.mark.skipif(not all(map(shutil.which, ["bash", "curl", "jq"])), reason="needs bash, curl and jq")
@pytest.mark.one_machine
def test_the_guide_takes_a_feed_to_enriched_onix_and_a_webhook(suite, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    script = SCRIPT.replace("http://127.0.0.1:8000", suite.url).replace("=8001", f"={free_port()}")
    script = script.replace("catalogue", fresh()).replace("arrivals", fresh())
    assert '"confirmed"\n"com.example.press.3"\n' in run(script, tmp_path)

    received = [json.loads(line) for line in (tmp_path / "received.jsonl").read_text().splitlines()]
    latest = {result["document"]: result for result in received}
    assert (len(received), len(latest), received[-1]["state"]) == (7, 6, "confirmed")
    assert onixcheck.validate(str(tmp_path / "enriched.xml")) == []
    written = {
        product.findtext("{*}RecordReference"): {
            subject.findtext("{*}SubjectCode")
            for subject in product.iterfind(".//{*}Subject[@sourcename='Pressmark']")
            if subject.findtext("{*}SubjectSchemeIdentifier") == "93"
        }
        for product in etree.parse(tmp_path / "enriched.xml").iterfind("{*}Product")
    }
    assert written["com.example.press.3"] == {"WBVS2"}
    assert written == {
        name: {each["id"] for each in result["schemes"]["thema"] if each["accepted"]}
        for name, result in latest.items()
    }
