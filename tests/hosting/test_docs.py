"""The commands on the README's first screen and in docs/api.md, as a reader would type them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.suite import EXAMPLES, REPOSITORY, environment

needs_shell = pytest.mark.skipif(
    not all(map(shutil.which, ["bash", "curl", "jq"])), reason="needs bash, curl and jq"
)


def typed(page, block, suite, folder):
    script = re.findall(r"```sh\n(.*?)```", (REPOSITORY / page).read_text(), re.DOTALL)[block]
    (folder / "examples").symlink_to(EXAMPLES)
    (folder / ".venv").symlink_to(Path(sys.prefix))
    command = ["bash", "-ec", script.replace("http://127.0.0.1:8000", suite.url)]
    settings = environment(PRESSMARK_URL=suite.url, no_proxy="127.0.0.1")
    return subprocess.run(
        command, cwd=folder, env=settings, check=True, stdout=subprocess.PIPE, text=True, timeout=300
    ).stdout


@needs_shell
def test_the_readme_takes_a_newcomer_to_classified_books(suite, tmp_path):
    shown = typed("README.md", 1, suite, tmp_path)
    assert '"classifier":"general@1"' in shown
    assert "Volcanoes" in shown.partition("shop@1")[2]


@needs_shell
def test_the_api_page_goes_from_books_to_subjects(suite, tmp_path):
    assert "".join(typed("docs/api.md", 0, suite, tmp_path).split()).endswith(
        '["earth","geology","volcanoes"]'
    )


def test_every_setting_is_documented():
    source = (REPOSITORY / "shared/pressmark/runtime/settings.py").read_text()
    documented = re.findall(
        r"`([A-Z_]+)`(?=[^|\n]*\|.*\|.*\|$)", (REPOSITORY / "docs/settings.md").read_text(), re.MULTILINE
    )
    assert set(re.findall(r'env(?:\.\w+\(|, )\s*"([A-Z_]+)"', source)) == set(documented) - {"PRESSMARK_"}


def test_links_between_pages_lead_somewhere():
    for page in [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in {
                    re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
                }, (page.name, anchor)
