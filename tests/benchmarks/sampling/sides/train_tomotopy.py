"""tomotopy's side, run by its own Python. The clock covers the sweeps alone."""

import sys
import time
from pathlib import Path

import numpy as np
import tomotopy


def books(folder):
    offsets, words = (np.fromfile(Path(folder, name), "<i4") for name in ("offsets", "words"))
    return [list(map(str, book.tolist())) for book in np.split(words, offsets[1:-1])]


def prepared(folder, topics, alpha_sum, beta, seed):
    model = tomotopy.LDAModel(
        k=int(topics), alpha=float(alpha_sum) / int(topics), eta=float(beta), seed=int(seed)
    )
    model.optim_interval = 0
    texts = books(folder)
    for text in texts:
        model.add_doc(text)
    model.train(0, workers=1)
    names = np.array(list(map(int, model.used_vocabs)))
    held = names[np.concatenate([document.words for document in model.docs])]
    assert np.array_equal(held, np.fromfile(Path(folder, "words"), "<i4")), "tomotopy holds other tokens"
    return model


def append_assignments(model, output):
    with Path(output).open("ab") as file:
        file.write(np.concatenate([document.topics for document in model.docs]).astype("<u2").tobytes())


def main(folder, output, topics, alpha_sum, beta, sweeps, seed, *kept):
    model, seconds = prepared(folder, topics, alpha_sum, beta, seed), 0.0
    # Several sweeps a call, so that what a call costs does not count against it.
    for stop in sorted({*range(10, int(sweeps), 10), *map(int, kept), int(sweeps)}):
        started = time.perf_counter()
        model.train(stop - model.global_step, workers=1)
        seconds += time.perf_counter() - started
        if str(stop) in kept:
            append_assignments(model, output)
        print(stop, seconds, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
