"""Prints what each vector kernel computes, for comparing CPUs."""

from pressmark.artefact import checksum
from pressmark.lda.fold_in import fold_in
from pressmark.lda.training import train
from tests.lda.corpora import ANALYSER, KERNELS, books_of, on_a_grid, plant, settings_for


def fingerprint():
    bags, _, _ = plant()
    models = [
        train(bags, ANALYSER, settings_for(40, 20), tuning=on_a_grid(kernel)).model for kernel in KERNELS
    ]
    return [*(model.checksum for model in models), checksum({"theta": fold_in(models[0], books_of(bags))})]


if __name__ == "__main__":
    print(*fingerprint())
