"""What runs an encoder's network."""

import os
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pressmark.subjects.encoders.minilm import CHECKSUM, instructions

Network = Callable[[NDArray[np.int64]], NDArray[np.float32]]
"""From one text's pieces to [piece, dimension], or to the text's vector if the network pools by itself."""


def quickest_network(network: bytes, checksum: str) -> Network:
    if checksum == CHECKSUM and instructions.are_available():
        from pressmark.subjects.encoders.minilm.network import MiniLm

        return MiniLm(network)
    return in_onnxruntime(network)


def in_onnxruntime(network: bytes) -> Network:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
    names = [each.name for each in session.get_inputs()]

    def run(pieces: NDArray[np.int64]) -> NDArray[np.float32]:
        ids = pieces[None]
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output: NDArray[np.float32] = session.run(None, {name: feed[name] for name in names})[0][0]
        return output

    return run
