"""The vector instructions that the encoder needs besides the sampler's."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target

from pressmark.lda.sampling.simd import LANES, Floats, Ints, address_of, call_llvm, in_every_lane, intrinsic

_BYTES = ir.VectorType(ir.IntType(8), LANES)
_HALF, _PAIRS = ir.VectorType(ir.IntType(32), 8), ir.VectorType(ir.IntType(16), 16)


def are_available() -> bool:
    return {"+avx2", "+fma"} <= _features()


def _features() -> set[str]:
    """Of the processor that numba compiles for."""
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return set(features.split(","))


@intrinsic
def add_byte_products(typing: Any, sums: Any, unsigned: Any, signed: Any) -> Any:
    """Adds to each lane the dot product of the four bytes of `unsigned` and the lane's four in `signed`.

    Those must lie within -64 and 64, or a pair of products would overflow without VNNI.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = values[0], in_every_lane(builder, values[1]), values[2]
        if "+avx512vnni" in _features():
            return call_llvm(builder, "llvm.x86.avx512.vpdpbusd.512", values[0].type, *operands)
        halves = (
            [builder.shuffle_vector(each, each, _HALF(list(range(first, first + 8)))) for each in operands]
            for first in (0, 8)
        )
        low, high = (_add_to_half(builder, *half) for half in halves)
        return builder.shuffle_vector(low, high, values[0].type(list(range(LANES))))

    return Ints(Ints, types.int32, Ints), build


def _add_to_half(builder: Any, sums: Any, unsigned: Any, signed: Any) -> Any:
    if "+avxvnni" in _features():
        return call_llvm(builder, "llvm.x86.avx512.vpdpbusd.256", _HALF, sums, unsigned, signed)
    as_bytes = (builder.bitcast(each, ir.VectorType(ir.IntType(8), 32)) for each in (unsigned, signed))
    pairs = call_llvm(builder, "llvm.x86.avx2.pmadd.ub.sw", _PAIRS, *as_bytes)
    return builder.add(sums, call_llvm(builder, "llvm.x86.avx2.pmadd.wd", _HALF, pairs, _PAIRS([1] * 16)))


@intrinsic
def multiply_add(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_llvm(builder, "llvm.fma.v16f32", values[0].type, *values)

    return Floats(Floats, Floats, Floats), build


@intrinsic
def greater(typing: Any, left: Any, right: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return Floats(Floats, Floats), build


@intrinsic
def lesser(typing: Any, left: Any, right: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *values), *values)

    return Floats(Floats, Floats), build


@intrinsic
def rounded(typing: Any, vector: Any) -> Any:
    """To the nearest whole number, and a half to the even one."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_llvm(builder, "llvm.rint.v16f32", values[0].type, *values)

    return Floats(Floats), build


@intrinsic
def power_of_two(typing: Any, exponents: Any) -> Any:
    """For whole numbers from -126 to 127."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        ints = context.get_value_type(Ints)
        biased = builder.add(builder.fptosi(values[0], ints), ints([127] * LANES))
        return builder.bitcast(builder.shl(biased, ints([23] * LANES)), values[0].type)

    return Floats(Floats), build


@intrinsic
def store_bytes(typing: Any, array: Any, start: Any, vector: Any) -> Any:
    """Packs whole numbers, cut off at 0 and 255, into array[start : start + 4], which is of int32."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        ints = context.get_value_type(Ints)
        levels = builder.fptosi(values[2], ints)
        levels = call_llvm(builder, "llvm.smax.v16i32", ints, levels, ints([0] * LANES))
        levels = call_llvm(builder, "llvm.smin.v16i32", ints, levels, ints([255] * LANES))
        address = builder.bitcast(address_of(context, builder, array, *values[:2]), _BYTES.as_pointer())
        builder.store(builder.trunc(levels, _BYTES), address, align=4)

    return types.void(array, types.intp, Floats), build


@intrinsic
def lane(typing: Any, vector: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return types.float32(Floats, types.intp), build
