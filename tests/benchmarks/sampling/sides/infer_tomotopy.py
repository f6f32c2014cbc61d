"""Trains with tomotopy, writes the assignments, and infers theta for each folder that its input names.

It answers with the seconds that `infer` took, and leaves theta in the folder.
"""

import sys
import time
from pathlib import Path

import numpy as np
from train_tomotopy import append_assignments, books, prepared


def main(folder, output, topics, alpha_sum, beta, sweeps, infer_sweeps):
    model = prepared(folder, topics, alpha_sum, beta, seed=1)
    model.train(int(sweeps), workers=1)
    append_assignments(model, output)
    print("trained", flush=True)
    for batch in map(str.strip, sys.stdin):
        documents = [model.make_doc(text) for text in books(batch)]
        started = time.perf_counter()
        theta, _ = model.infer(documents, int(infer_sweeps), workers=1)
        seconds = time.perf_counter() - started
        np.save(Path(batch, "theta.npy"), np.array(theta))
        print(seconds, flush=True)


main(*sys.argv[1:])
