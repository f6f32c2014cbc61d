"""SIMD vectors of 16 numbers for numba kernels. Each place in a vector is a lane.

They are LLVM's vector types, which it lowers to whatever the CPU has. No operation is fused or reordered, so
every CPU computes the same bits. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model
from numpy.typing import DTypeLike, NDArray

LANES = 16

_INT = ir.IntType(32)
_FLOAT = ir.FloatType()
_INTS = ir.VectorType(_INT, LANES)
_FLOATS = ir.VectorType(_FLOAT, LANES)
_MASK = ir.VectorType(ir.IntType(1), LANES)


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """numba's own decorator, whose annotations take the typing context for one of the caller's arguments."""
    return extending.intrinsic(function)


def padded(count: int) -> int:
    """The count, rounded up to whole vectors."""
    return -(-count // LANES) * LANES


def aligned_zeros(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, because a vector that straddles two lines costs two loads."""
    size = count * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype)


class Vector(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(name=f"Vector({element})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        lowered = _FLOATS if vector.element == types.float32 else _INTS
        super().__init__(manager, vector, lowered)  # type: ignore[no-untyped-call]


Floats = Vector(types.float32)
Ints = Vector(types.int32)


def address_of(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _shuffle(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(_INTS, places))


def in_every_lane(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, LANES), None)
    return _shuffle(builder, builder.insert_element(empty, value, _INT(0)), empty, [0] * LANES)


def _as_vector(context: Any, builder: Any, value: Any, given: Any, wanted: Vector) -> Any:
    if isinstance(given, Vector):
        return value
    return in_every_lane(builder, context.cast(builder, value, given, wanted.element))


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    declared = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return builder.call(declared, arguments)


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """array[start : start + 16], of float32 or int32."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        address = address_of(context, builder, array, *values)
        return builder.load(builder.bitcast(address, vector.as_pointer()), align=4)

    return Vector(array.dtype)(array, types.intp), build


@intrinsic
def load_counts(typing: Any, array: Any, start: Any) -> Any:
    """array[start : start + 16], of unsigned integers, as int32."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(array.dtype.bitwidth), LANES)
        address = builder.bitcast(address_of(context, builder, array, *values), vector.as_pointer())
        return builder.zext(builder.load(address, align=1), _INTS)

    return Ints(array, types.intp), build


@intrinsic
def store(typing: Any, array: Any, start: Any, vector: Any) -> Any:
    """array[start : start + 16] = vector."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = address_of(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, values[2].type.as_pointer()), align=4)

    return types.void(array, types.intp, Vector(array.dtype)), build


@intrinsic
def item(typing: Any, array: Any, index: Any) -> Any:
    """array[index], without the test for a negative index."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(address_of(context, builder, array, *values))

    return array.dtype(array, types.intp), build


@intrinsic
def put(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """array[index] = value, without the test for a negative index."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], address_of(context, builder, array, *values[:2]))

    return types.void(array, types.intp, array.dtype), build


def _prefetching(array: Any, writing: bool, nearness: int = 3) -> Any:
    """`nearness` is LLVM's locality: 3 for the nearest cache, 2 for the next."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(address_of(context, builder, array, *values), cgutils.voidptr_t)
        call_llvm(
            builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(int(writing)), _INT(nearness), _INT(1)
        )

    return types.void(array, types.intp), build


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Asks for the cache line of array[index]. An index out of range does no harm."""
    return _prefetching(array, writing=False)


@intrinsic
def prefetch_far(typing: Any, array: Any, index: Any) -> Any:
    """As `prefetch`, but it leaves the nearest cache to what is in use."""
    return _prefetching(array, writing=False, nearness=2)


@intrinsic
def prefetch_for_write(typing: Any, array: Any, index: Any) -> Any:
    """As `prefetch`, for a line that will be written: any other core gives up its copy now, not then."""
    return _prefetching(array, writing=True)


@intrinsic
def gather(typing: Any, array: Any, places: Any) -> Any:
    """array[places], of float32."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        addresses = _VectorAddress(builder.block, data, values[1])
        builder._insert(addresses)
        every, empty = ir.Constant(_MASK, [1] * LANES), ir.Constant(_FLOATS, None)
        return call_llvm(
            builder, "llvm.masked.gather.v16f32.v16p0", _FLOATS, addresses, _INT(4), every, empty
        )

    return Floats(array, Ints), build


class _VectorAddress(ir.Instruction):  # type: ignore[misc]
    """A getelementptr with a vector of indices, which llvmlite has no method for."""

    def __init__(self, block: Any, data: Any, places: Any) -> None:
        super().__init__(block, ir.VectorType(data.type, LANES), "getelementptr", [data, places])

    def descr(self, text: list[str]) -> None:
        operands = ", ".join(f"{each.type} {each.get_reference()}" for each in self.operands)
        text.append(f"getelementptr float, {operands}\n")


@intrinsic
def broadcast(typing: Any, value: Any) -> Any:
    """A vector with this float32 in every lane."""
    return Floats(types.float32), lambda context, builder, signature, values: in_every_lane(
        builder, values[0]
    )


@intrinsic
def zeros(typing: Any) -> Any:
    """A vector of int32 zeros."""
    return Ints(), lambda context, builder, signature, values: ir.Constant(_INTS, None)


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """The vector 0, 1, ..., 15."""
    return Ints(), lambda context, builder, signature, values: ir.Constant(_INTS, list(range(LANES)))


@intrinsic
def to_floats(typing: Any, vector: Any) -> Any:
    return Floats(Ints), lambda context, builder, signature, values: builder.sitofp(values[0], _FLOATS)


@intrinsic
def where_equal(typing: Any, vector: Any, value: Any, then: Any, otherwise: Any) -> Any:
    """Lanes of `then` where `vector` holds `value`, and of `otherwise` elsewhere."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(
            builder.icmp_signed("==", values[0], in_every_lane(builder, values[1])), *values[2:]
        )

    return Floats(Ints, types.int32, Floats, Floats), build


@intrinsic
def where_up_to(typing: Any, vector: Any, bounds: Any, then: Any, otherwise: Any) -> Any:
    """Lanes of `then`, a vector or a number, where `vector` is at most `bounds`; of `otherwise` elsewhere."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = _as_vector(context, builder, values[2], then, otherwise)
        return builder.select(builder.fcmp_ordered("<=", *values[:2]), chosen, values[3])

    return otherwise(Floats, Floats, then, otherwise), build


@intrinsic
def unequal_bits(typing: Any, first: Any, second: Any) -> Any:
    """A bit for each lane in which the two differ."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.icmp_signed("!=", *values), ir.IntType(LANES))
        return builder.zext(bits, cgutils.intp_t)

    return types.intp(Ints, Ints), build


@intrinsic
def accumulate_across(typing: Any, array: Any) -> Any:
    """Transposes 16 vectors of float32, and sums: vector i becomes the sums of their lanes 0 to i."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start = builder.bitcast(
            context.make_array(array)(context, builder, values[0]).data, _FLOATS.as_pointer()
        )
        addresses = [builder.gep(start, [_INT(row)]) for row in range(LANES)]
        rows = [builder.load(address, align=4) for address in addresses]
        for size in (8, 4, 2, 1):  # swaps the corners of ever smaller squares
            low = [lane + LANES - size if lane & size else lane for lane in range(LANES)]
            high = [place + size for place in low]
            rows = [
                _shuffle(builder, rows[row & ~size], rows[row | size], high if row & size else low)
                for row in range(LANES)
            ]
        for sums, address in zip(accumulate(rows, builder.fadd), addresses, strict=True):
            builder.store(sums, address, align=4)

    return types.void(array), build


@intrinsic
def first_equal(typing: Any, vector: Any, value: Any) -> Any:
    """The first lane that holds `value`, or 16."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        equal = builder.icmp_signed("==", values[0], in_every_lane(builder, values[1]))
        lane = builder.cttz(builder.bitcast(equal, ir.IntType(LANES)), cgutils.false_bit)
        return builder.zext(lane, cgutils.intp_t)

    return types.intp(Ints, types.int32), build


@intrinsic
def count_up_to(typing: Any, vector: Any, bound: Any) -> Any:
    """How many lanes hold at most `bound`."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        within = builder.fcmp_ordered("<=", values[0], in_every_lane(builder, values[1]))
        return builder.ctpop(builder.zext(builder.bitcast(within, ir.IntType(LANES)), cgutils.intp_t))

    return types.intp(Floats, types.float32), build


@intrinsic
def cumulative(typing: Any, vector: Any) -> Any:
    """The prefix sums: each lane plus all those before it."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, empty = values[0], ir.Constant(_FLOATS, None)
        for shift in (1, 2, 4, 8):
            moved = _shuffle(builder, empty, sums, [LANES - shift + lane for lane in range(LANES)])
            sums = builder.fadd(sums, moved)
        return sums

    return Floats(Floats), build


@intrinsic
def last(typing: Any, vector: Any) -> Any:
    """The value in the last lane."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(values[0], _INT(LANES - 1))

    return types.float32(Floats), build


@intrinsic
def select(typing: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """Chooses between two integers without a branch, for a condition that no CPU could predict."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        choice = builder.select(*values)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.intp(types.boolean, types.intp, types.intp), build


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.int64(types.int64), build


def _define(operators: tuple[Any, ...], instructions: dict[Vector, str]) -> None:
    """Lets an operator take a vector on its left, and a vector or a number on its right."""

    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            other = _as_vector(context, builder, values[1], right, left)
            return getattr(builder, instructions[left])(values[0], other)

        return left(left, right), build

    def implementation(left, right):  # type: ignore[no-untyped-def]
        return (lambda left, right: apply(left, right)) if left in instructions else None

    for each in operators:
        overload(each)(implementation)


_define((operator.add, operator.iadd), {Floats: "fadd", Ints: "add"})
_define((operator.sub,), {Floats: "fsub", Ints: "sub"})
_define((operator.mul,), {Floats: "fmul", Ints: "mul"})
_define((operator.truediv,), {Floats: "fdiv"})
_define((operator.and_,), {Ints: "and_"})
_define((operator.rshift,), {Ints: "lshr"})
