"""Turns a BERT's published weights into a quantised ONNX network, without PyTorch.

The network reads one text at a time, so it needs no attention mask. It is made of onnxruntime's fused
operators, and its matrices have one scale for each column.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

_FUSED = "com.microsoft"
_MATRIX_LEVELS = 63
"""Seven bits: with eight, the sums of products overflow on processors that lack VNNI."""
_TOKEN_LEVELS = 127
_ROWS_AT_ONCE = 20_000


def is_plain_bert(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def bert_network(weights: Path, config: Mapping[str, Any]) -> bytes:
    """A network from `input_ids` [1, token] to the last layer's vectors [1, token, dimension]."""
    with safe_open(weights, "np") as tensors:
        graph = _Graph(tensors, config)
        hidden = graph.embeddings()
        for layer in range(config["num_hidden_layers"]):
            hidden = graph.layer(f"encoder.layer.{layer}", hidden)
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])]
    outputs = [helper.make_tensor_value_info(hidden, TensorProto.FLOAT, [1, "tokens", config["hidden_size"]])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes or a constant, and gives the name of the result."""

    def __init__(self, tensors: Any, config: Mapping[str, Any]) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._tensors, self._heads = tensors, config["num_attention_heads"]
        self._epsilon = float(config["layer_norm_eps"])

    def embeddings(self) -> str:
        table = self._tensors.get_slice("embeddings.word_embeddings.weight")
        size = table.get_shape()[0]
        blocks = (table[start : min(size, start + _ROWS_AT_ONCE)] for start in range(0, size, _ROWS_AT_ONCE))
        levels, scales = zip(*(_quantised(block, 1, _TOKEN_LEVELS) for block in blocks), strict=True)
        rows = self._node("Gather", self._constant(np.concatenate(levels)), "input_ids")
        factors = self._node("Gather", self._constant(np.concatenate(scales)), "input_ids")
        words = self._node("Mul", self._node("Cast", rows, to=TensorProto.FLOAT), factors)
        segment = self._weight("embeddings.token_type_embeddings.weight")[0]
        positions = self._constant(self._weight("embeddings.position_embeddings.weight") + segment)
        length = self._node("Shape", "input_ids", start=1)
        used = self._node("Slice", positions, self._constant(np.zeros(1, np.int64)), length)
        summed = self._node("Add", words, used)
        return self._node("LayerNormalization", summed, *self._norm("embeddings"), epsilon=self._epsilon)

    def layer(self, name: str, hidden: str) -> str:
        attended = self._attention(f"{name}.attention.self", hidden)
        hidden = self._residual(f"{name}.attention.output", attended, hidden)
        widened = self._node("Gelu", self._dense(f"{name}.intermediate", hidden), domain=_FUSED)
        return self._residual(f"{name}.output", widened, hidden)

    def _attention(self, name: str, hidden: str) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        matrix, scales = self._matrix(np.concatenate([self._weight(f"{part}.weight") for part in parts]))
        bias = self._constant(np.concatenate([self._weight(f"{part}.bias") for part in parts]))
        levels, scale, zero = outputs = [f"{hidden}.{part}" for part in ("levels", "scale", "zero")]
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [hidden], outputs))
        inputs = levels, matrix, bias, scale, scales, "", zero
        return self._node("QAttention", *inputs, domain=_FUSED, num_heads=self._heads)

    def _residual(self, name: str, values: str, skipped: str) -> str:
        summed = self._node("Add", self._dense(name, values), skipped)
        return self._node("LayerNormalization", summed, *self._norm(name), epsilon=self._epsilon)

    def _dense(self, name: str, values: str) -> str:
        matrix = self._matrix(self._weight(f"{name}.dense.weight"))
        bias = self._constant(self._weight(f"{name}.dense.bias"))
        return self._node("DynamicQuantizeMatMul", values, *matrix, "", bias, domain=_FUSED)

    def _norm(self, name: str) -> list[str]:
        return [self._constant(self._weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias")]

    def _matrix(self, weight: NDArray[Any]) -> tuple[str, str]:
        levels, scales = _quantised(weight.T, 0, _MATRIX_LEVELS)
        return self._constant(levels), self._constant(scales.ravel())

    def _weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._tensors.get_tensor(name), np.float32)

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name


def _quantised(values: NDArray[Any], axis: int, levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(values).max(axis, keepdims=True).astype(np.float32), 1e-9) / levels
    return np.rint(values / scales).astype(np.int8), scales
