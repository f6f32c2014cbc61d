import subprocess
import sys

import pytest

from pressmark_cli.main import main

_LISTING = """
import atexit, sys
before = set(sys.modules)
atexit.register(lambda: print(*(set(sys.modules) - before), file=sys.stderr))
"""


def packages_loaded_by(code):
    ran = subprocess.run([sys.executable, "-c", _LISTING + code], capture_output=True, text=True, check=True)
    return {name.partition(".")[0] for name in ran.stderr.split()} - sys.stdlib_module_names


@pytest.mark.parametrize("arguments", [["--help"], ["classify", "--help"]])
def test_help_loads_nothing_but_click(arguments):
    loaded = packages_loaded_by(f"from pressmark_cli.main import main; main({arguments})")
    assert loaded == {"click", "pressmark", "pressmark_cli"}


def test_the_client_loads_nothing_but_httpx():
    assert packages_loaded_by("import pressmark.client") - packages_loaded_by("import httpx") == {"pressmark"}


def test_help_names_every_command(offline):
    shown = offline("--help").stdout
    for name in main.commands:
        assert f"\n  {name} " in shown
        assert "Usage:" in offline(name, "--help").stdout
