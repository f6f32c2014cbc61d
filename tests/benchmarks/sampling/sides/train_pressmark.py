"""Pressmark's side. The clock covers the whole of `train`, with its set-up and estimates."""

import sys
import time
from pathlib import Path

from pressmark import artefact
from pressmark.lda.settings import TrainingSettings
from pressmark.lda.training import train
from pressmark.lda.warm_up import warm_up
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags


def main(folder, output, topics, alpha_sum, beta, sweeps, seed, *kept):
    bags = Bags.from_artefact(artefact.read("bags", Path(folder, "bags")))
    priors = (float(alpha_sum) / int(topics), float(beta))
    settings = TrainingSettings(int(topics), int(sweeps), int(seed), *priors, optimize_priors=False)
    warm_up(training=True)
    lines, started = [], time.perf_counter()

    def on_sweep(sweep):
        nonlocal started
        paused = time.perf_counter()
        lines.append((sweep.number, paused - started))
        if str(sweep.number) in kept:
            file.write(sweep.assignments().astype("<u2").tobytes())
        started += time.perf_counter() - paused

    with Path(output).open("ab") as file:
        train(bags, Analyser(), settings, threads=1, on_sweep=on_sweep)
        lines[-1] = (settings.iterations, time.perf_counter() - started)
    for line in lines:
        print(*line)


main(*sys.argv[1:])
