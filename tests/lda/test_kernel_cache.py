import os
import shutil
import subprocess
import sys

from pressmark import kernel_cache

KERNEL = """
from pressmark.compiling import kernel
from pressmark.{package}.helper import constant

@kernel
def answer():
    return constant()
"""
HELPER = "from pressmark.compiling import inlined\n\n@inlined\ndef constant():\n    return {}\n"
REPORT = """
from pressmark.lda.answer import answer as lda
from pressmark.subjects.answer import answer as subjects
for each in (lda, subjects):
    print(each(), "cached" if each.stats.cache_hits else "compiled")
"""


def test_an_edit_to_a_helper_recompiles_its_own_package_and_not_those_below_it(tmp_path):
    root = tmp_path / "pressmark"
    for package in ("lda", "subjects"):
        (root / package).mkdir(parents=True)
        (root / package / "answer.py").write_text(KERNEL.format(package=package))
        (root / package / "helper.py").write_text(HELPER.format(1))
    for name in ("__init__.py", "compiling.py", "kernel_cache.py"):
        shutil.copy(kernel_cache.ROOT / name, root)

    def run():
        settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_CACHE_LOCATOR_CLASSES": ""}
        command = [sys.executable, "-B", "-c", REPORT]
        return subprocess.check_output(
            command, cwd=tmp_path, env=os.environ | settings, text=True
        ).splitlines()

    assert run() == ["1 compiled", "1 compiled"]
    (root / "subjects" / "helper.py").write_text(HELPER.format(2))
    assert run() == ["1 cached", "2 compiled"]
