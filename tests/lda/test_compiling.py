import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from llvmlite.binding import get_host_cpu_features

from tests.lda.fingerprint import fingerprint

AFTER_WARM_UP = """
import sys, numba.core.event, pathlib
from pressmark.lda import documents, fold_in, model, training, updating, warm_up
from pressmark.lda.inspection import overview
from pressmark.lda import model_selection
from pressmark.lda.inspection import similar
from tests.lda.corpora import *

warm_up.warm_up(True)
with numba.core.event.install_recorder("numba:compile") as compiled:
    def stored(thing, name):
        return type(thing).from_artefact(through_a_file(thing.to_artefact(), pathlib.Path(sys.argv[1], name)))

    bags = stored(plant()[0], "bags")
    for kernel, estimate in zip(KERNELS, ("draw", "average")):
        settings = settings_for(3, 8, estimate=estimate)
        trained = training.train(bags, ANALYSER, settings, tuning=on_a_grid(kernel))
    trained = training.Training(stored(trained.model, "model"), stored(trained.documents, "documents"))
    similar.similar_books(trained.documents, fold_in.fold_in(trained.model, books_of(bags))[0])
    overview.overview(*trained)
    updating.update(trained, bags, settings_for(3, 2))
    model_selection.run_trial(bags, ANALYSER, settings_for(3, 2))
print(*{event.data["dispatcher"].__name__ for _, event in compiled.buffer})
"""


def python(*arguments, **settings):
    root, environment = Path(__file__).parents[2], os.environ | settings
    done = subprocess.run(
        [sys.executable, *arguments], cwd=root, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.deployment
@pytest.mark.parametrize("cpu", ["haswell", "generic"])
def test_other_cpus_compute_the_same_bits(cpu, cache):
    if cpu == "haswell" and not (platform.machine() == "x86_64" and get_host_cpu_features().get("avx2")):
        pytest.skip("this CPU cannot run AVX2")
    folder = cache.mkdir("kernels") / cpu
    # Without NUMBA_CPU_FEATURES, numba adds all that the host has to the CPU that is named.
    settings = {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(folder)}
    assert python("-m", "tests.lda.fingerprint", **settings) == fingerprint()


def test_nothing_compiles_after_the_warm_up(tmp_path):
    assert python("-c", AFTER_WARM_UP, str(tmp_path)) == []
