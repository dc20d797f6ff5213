"""Machine instructions that numba has no name for: vectors of floats, and 128-bit products."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic, models, register_model

LANES = 8
"""Floats in a vector: that many starts advance at once."""


class _Vector(numba.types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        self.llvm = ir.VectorType(ir.DoubleType(), LANES)
        super().__init__("vector")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


register_model(_Vector)(_VectorModel)


def _instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A definition maps argument types to a signature and the LLVM code to inline."""
    return cast(Callable[..., Any], intrinsic(definition))


def _lanes(array: Any) -> Any:
    """An array with a third axis holds a vector for each row. One without holds a single float."""
    return _Vector() if array.ndim == 3 else numba.float64


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, args[0]).data
    rows = builder.bitcast(data, context.get_value_type(_lanes(array)).as_pointer())
    return builder.gep(rows, [context.cast(builder, args[1], signature.args[1], numba.uint64)])


@_instruction
def load(_: Any, array: Any, row: Any) -> Any:
    """The lanes of a row, counting the rows of all batches end to end."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _lanes(array)(array, row), code


@_instruction
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return numba.void(array, row, lanes), code


@_instruction
def splat(_: Any, array: Any, scalar: Any) -> Any:
    """The same value in as many lanes as the array has."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if array.ndim < 3:
            return args[1]
        result = _Vector().llvm(None)
        for lane in range(LANES):
            result = builder.insert_element(result, args[1], ir.IntType(32)(lane))
        return result

    return _lanes(array)(array, scalar), code


@_instruction
def add_product(_: Any, total: Any, x: Any, y: Any) -> Any:
    """total + x·y, with one rounding or two."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(args[0], builder.fmul(*args[1:], flags=["contract"]), flags=["contract"])

    return x(x, x, x), code


@_instruction
def surplus(_: Any, x: Any, y: Any) -> Any:
    """max(x − y, 0)."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), builder.fsub(*args), args[0].type(None))

    return x(x, y), code


@_instruction
def add_wide_product(_: Any, low: Any, high: Any, x: Any, y: Any) -> Any:
    """Add x·y to the 128-bit number whose words are `low` and `high`."""
    word, narrow, wide = numba.uint64, ir.IntType(64), ir.IntType(128)

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        low, high, x, y = (builder.zext(value, wide) for value in args)
        total = builder.add(builder.or_(low, builder.shl(high, wide(64))), builder.mul(x, y))
        words = [builder.trunc(total, narrow), builder.trunc(builder.lshr(total, wide(64)), narrow)]
        return context.make_tuple(builder, signature.return_type, words)

    return numba.types.UniTuple(word, 2)(word, word, word, word), code
