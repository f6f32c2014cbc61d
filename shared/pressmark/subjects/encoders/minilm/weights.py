"""The encoder's weights, read from its ONNX network."""

from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray

from pressmark.lda.sampling.simd import aligned_zeros
from pressmark.subjects.arrays.kernels import Floats, Ints
from pressmark.subjects.encoders.minilm.products import packed

WIDTH, WIDENED, HEAD = 384, 1536, 32
"""A token's dimensions: between layers, within one, and in one head of attention."""
_LAYERS = 6
_LAYER_BYTES = 4 * WIDTH * WIDTH + 2 * WIDTH * WIDENED


class Dense(NamedTuple):
    matrix: Ints
    """Levels, as `products.packed` leaves them."""
    sums: Ints
    """Of each output's levels."""
    scales: Floats
    bias: Floats


class Norm(NamedTuple):
    scales: Floats
    bias: Floats


class Layer(NamedTuple):
    attending: Dense
    """Gives a token's query, key and value, side by side."""
    attended: Dense
    attended_norm: Norm
    widening: Dense
    narrowing: Dense
    norm: Norm


class Weights:
    def __init__(self, network: bytes) -> None:
        graph = onnx.load_from_string(network).graph
        self._arrays = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
        self._matrices = {node.name: node.input[1] for node in graph.node if node.op_type == "MatMulInteger"}
        # In one array, each matrix follows the one before it, which is fetched ahead into its start.
        self._room = aligned_zeros(_LAYERS * _LAYER_BYTES // 4, np.int32)
        self._words = self._table("word")
        self._places = _values(*self._table("position")) + _values(*self._table("token_type"))[0]
        self.norm = self._norm("embeddings")
        self.layers = tuple(self._layer(f"encoder.layer.{number}") for number in range(_LAYERS))
        del self._arrays, self._matrices

    def embeddings(self, ids: NDArray[np.int64]) -> Floats:
        """[token, dimension], before the first norm."""
        levels, zero, scale = self._words
        summed: Floats = _values(levels.take(ids, axis=0), zero, scale) + self._places[: len(ids)]
        return summed

    def _table(self, kind: str) -> list[NDArray[Any]]:
        name = f"embeddings.{kind}_embeddings.weight"
        return [self._arrays[f"{name}_{part}"] for part in ("quantized", "zero_point", "scale")]

    def _layer(self, name: str) -> Layer:
        return Layer(
            self._dense(*(f"{name}.attention.self.{part}" for part in ("query", "key", "value"))),
            self._dense(f"{name}.attention.output.dense"),
            self._norm(f"{name}.attention.output"),
            self._dense(f"{name}.intermediate.dense"),
            self._dense(f"{name}.output.dense"),
            self._norm(f"{name}.output"),
        )

    def _dense(self, *modules: str) -> Dense:
        """The modules' outputs, side by side."""
        nodes = (f"/{each.replace('.', '/').replace('layer/', 'layer.')}/MatMul_quant" for each in modules)
        names = [self._matrices[node].removesuffix("_quantized") for node in nodes]
        levels = np.hstack([self._arrays[f"{name}_quantized"] for name in names])
        matrix, self._room = np.split(self._room, [levels.size // 4])
        matrix[:] = packed(levels)
        return Dense(
            matrix,
            levels.sum(axis=0, dtype=np.int32),
            np.concatenate([self._arrays[f"{name}_scale"] for name in names]),
            np.concatenate([self._arrays[f"{module}.bias"] for module in modules]),
        )

    def _norm(self, name: str) -> Norm:
        return Norm(*(self._arrays[f"{name}.LayerNorm.{part}"].copy() for part in ("weight", "bias")))


def _values(levels: NDArray[np.uint8], zero: NDArray[np.uint8], scale: Floats) -> Floats:
    values: Floats = np.subtract(levels, zero, dtype=np.float32) * scale
    return values
