import subprocess
import sys

import pytest

from tests.harness.suite import REPOSITORY, Suite

pytestmark = pytest.mark.deployment


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_outside_the_checkout(source, tmp_path):
    def pip(*arguments):
        subprocess.run(
            [sys.executable, "-m", "pip", "-q", *arguments, "--no-deps", "--no-build-isolation"], check=True
        )

    wanted = f"git+{REPOSITORY.as_uri()}"
    if source == "wheel":
        pip("wheel", REPOSITORY, "--wheel-dir", tmp_path)
        (wanted,) = tmp_path.glob("*.whl")
    pip("install", wanted, "--target", tmp_path / "site")
    # A bare environment, which is lent the dependencies but cannot see the checkout's editable install.
    places = [str(tmp_path / "site"), *(each for each in sys.path if each.endswith("site-packages"))]
    python = tmp_path / "bare" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", python.parents[1]], check=True)
    with Suite(tmp_path, command=(python, "-m", "pressmark_cli"), PYTHONPATH=":".join(places)) as suite:
        assert suite.api.classify("general", {"title": "Volcanoes"})[0]["subjects"]
        assert b"<html" in suite.api.download("/")
        assert suite.api.vocabulary(b"id,label\na,Volcanoes\n")
