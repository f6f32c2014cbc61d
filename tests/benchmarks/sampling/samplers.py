"""Installs the peers, and runs any sampler in a process of its own.

Each program in sides/ takes: the workload's folder, a file to write, topics, the sum of alpha, beta, sweeps,
seed, and the sweeps to keep. After each sweep it prints its number and the seconds so far. After those to
keep, it first appends every token's topic to the file, as uint16, which is not timed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tests.benchmarks.sampling.bench import ALPHA_SUM, BETA

TOMOTOPY, MALLET, OURS, OURS_AVX2 = "tomotopy 0.14.0", "MALLET 2.0.8", "Pressmark", "Pressmark, AVX2"
SIDES = Path(__file__).parent / "sides"


@dataclass
class Run:
    sampler: str
    workload: str
    topics: int
    seed: int
    sweeps: int = 0
    """Those that it finished."""
    seconds: float = 0.0
    curve: list = field(default_factory=list)
    """Seconds and log-likelihood per token, for the sweeps that were kept."""

    @property
    def log_likelihood(self):
        return self.curve[-1][1]


def tomotopy_python(peers):
    folder = peers / TOMOTOPY.replace(" ", "-")
    python, package = folder / "bin" / "python", TOMOTOPY.replace(" ", "==")
    _install(folder, [sys.executable, "-m", "venv", folder], [python, "-m", "pip", "install", "-q", package])
    return python


def mallet_java(peers):
    folder = peers / MALLET.lower().replace(" ", "-")
    channel = ["--override-channels", "--channel", "conda-forge"]
    packages = [MALLET.lower().replace(" ", "="), "openjdk>=17"]
    _install(folder, ["micromamba", "create", "--quiet", "--yes", "--prefix", folder, *channel, *packages])
    classes = os.pathsep.join(str(folder / "dist" / name) for name in ("mallet.jar", "mallet-deps.jar"))
    return [folder / "bin" / "java", "-Xmx4g", "-cp", classes]


def _install(folder, *commands):
    if (folder / ".installed").exists():
        return
    if not shutil.which(commands[0][0]):
        sys.exit(f"Installing {folder.name} needs {commands[0][0]} on PATH.")
    shutil.rmtree(folder, ignore_errors=True)
    for command in commands:
        subprocess.run(command, check=True)
    (folder / ".installed").touch()


def commands(peers):
    ours = [sys.executable, SIDES / "train_pressmark.py"]
    return {
        TOMOTOPY: [tomotopy_python(peers), SIDES / "train_tomotopy.py"],
        MALLET: [*mallet_java(peers), SIDES / "TrainMallet.java"],
        OURS: ours,
        # Without NUMBA_CPU_FEATURES, numba adds all that the host has to the CPU that is named.
        OURS_AVX2: ["env", "NUMBA_CPU_NAME=x86-64-v3", "NUMBA_CPU_FEATURES=", *ours],
    }


def sample(command, run, workload, sweeps, kept, outlasted):
    """Fills in `run`. It ends early once `outlasted(run)`."""
    with tempfile.NamedTemporaryFile(dir=workload.folder) as file:
        arguments = [workload.folder, file.name, run.topics, ALPHA_SUM, BETA, sweeps, run.seed, *kept]
        times = []
        with subprocess.Popen([*command, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
            for line in process.stdout:
                number, seconds = line.split()
                run.sweeps, run.seconds = int(number), float(seconds)
                if run.sweeps in kept:
                    times.append(run.seconds)
                if run.sweeps < sweeps and outlasted(run):
                    process.kill()
                    break
            else:
                if process.wait():
                    raise subprocess.CalledProcessError(process.returncode, command)
        for seconds in times:
            assignments = np.frombuffer(file.read(2 * len(workload.bags.words)), "<u2")
            run.curve.append((seconds, workload.log_likelihood(assignments, run.topics)))
    print(
        f"{run.sampler}, {run.workload}, K={run.topics}: {run.sweeps} sweeps, {run.seconds:.1f} s",
        file=sys.stderr,
    )
