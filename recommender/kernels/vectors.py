"""Operations on LANES floats at once, for loops that numba does not vectorise well by itself.

They are written in LLVM's portable vector type, which becomes AVX-512, AVX2, SSE or NEON to suit
the machine. Arrays must be contiguous and long enough; nothing here checks.
"""

from collections.abc import Callable, Sequence

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, typing
from numba.core.base import BaseContext
from numba.core.typing import Signature

LANES = 64
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_ZEROS = ir.Constant(_VECTOR, None)

Arguments = Sequence[ir.Value]
Generator = Callable[[BaseContext, ir.IRBuilder, Signature, Arguments], ir.Value | None]
# An intrinsic is given its arguments' types, and returns its signature and what writes its code.
Intrinsic = tuple[Signature, Generator]
# numba's own annotation counts the typing context, the first parameter, among the arguments.
intrinsic: Callable[..., Callable[..., int]] = extending.intrinsic


def _values(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Arguments
) -> list[ir.Value]:
    """Return the arguments, each array as the address of its first element."""
    return [
        context.make_array(kind)(context, builder, arg).data
        if isinstance(kind, types.Array)
        else arg
        for kind, arg in zip(signature.args, args, strict=True)
    ]


def _vector_at(builder: ir.IRBuilder, floats: ir.Value, offset: ir.Value) -> ir.Value:
    return builder.bitcast(builder.gep(floats, [offset]), _VECTOR.as_pointer())


def _in_every_lane(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    first = builder.insert_element(_ZEROS, value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_INT32, LANES), None))


@intrinsic
def add_rows(
    _: typing.Context,
    out: types.Array,
    row: types.Integer,
    panel: types.Array,
    rows: types.Array,
    scales: types.Array,
    a: types.Integer,
    b: types.Integer,
) -> Intrinsic:
    """out[row] += scales[a:b] @ panel[rows[a:b]], for float32 matrices that are LANES wide."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Arguments
    ) -> None:
        out, row, panel, rows, scales, a, b = _values(context, builder, signature, args)
        total = cgutils.alloca_once(builder, _VECTOR)  # stays in registers
        builder.store(_ZEROS, total)
        with cgutils.for_range(builder, b, start=a) as loop:
            chosen = builder.zext(builder.load(builder.gep(rows, [loop.index])), _INT64)
            source = _vector_at(builder, panel, builder.mul(chosen, _INT64(LANES)))
            scale = _in_every_lane(builder, builder.load(builder.gep(scales, [loop.index])))
            product = builder.fmul(builder.load(source, align=4), scale, flags=["contract"])
            builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        target = _vector_at(builder, out, builder.mul(row, _INT64(LANES)))
        result = builder.fadd(builder.load(target, align=4), builder.load(total))
        builder.store(result, target, align=4)

    return types.void(out, types.int64, panel, rows, scales, types.int64, types.int64), generate


@intrinsic
def nonzero(_: typing.Context, floats: types.Array, at: types.Integer) -> Intrinsic:
    """Return a bit for each of the LANES floats from `at` that is not 0."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Arguments
    ) -> ir.Value:
        address = _vector_at(builder, *_values(context, builder, signature, args))
        bits = builder.fcmp_ordered("!=", builder.load(address, align=4), _ZEROS)
        return builder.bitcast(bits, _INT64)

    return types.int64(floats, types.int64), generate


@intrinsic
def reaching(
    _: typing.Context,
    dots: types.Array,
    norms: types.Array,
    bars: types.Array,
    at: types.Integer,
    norm: types.Float,
    shrink: types.Float,
    bar: types.Float,
) -> Intrinsic:
    """Return a bit for each i of the LANES from `at` whose cosine reaches either of two bars.

    That is, dots[i] is at least min(bars[i], bar) x (norms[i] x norm + shrink).
    """

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Arguments
    ) -> ir.Value:
        values = _values(context, builder, signature, args)
        dots, norms, bars = (
            builder.load(_vector_at(builder, array, values[3]), align=4) for array in values[:3]
        )
        norm, shrink, bar = (_in_every_lane(builder, value) for value in values[4:])
        lower = builder.select(builder.fcmp_ordered("<", bars, bar), bars, bar)
        needed = builder.fmul(lower, builder.fadd(builder.fmul(norms, norm), shrink))
        return builder.bitcast(builder.fcmp_ordered(">=", dots, needed), _INT64)

    single = types.float32
    return types.int64(dots, norms, bars, types.int64, single, single, single), generate


@intrinsic
def prefetch(_: typing.Context, array: types.Array, at: types.Integer) -> Intrinsic:
    """Start fetching array[at] from memory. An index past the end does no harm."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Arguments
    ) -> None:
        array, at = _values(context, builder, signature, args)
        address = builder.bitcast(builder.gep(array, [at]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INT32(0), _INT32(3), _INT32(1)])  # read, keep, data

    return types.void(array, types.int64), generate


@intrinsic
def lowest_bit(_: typing.Context, bits: types.Integer) -> Intrinsic:
    """Return the place of the lowest set bit of a non-zero integer."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Arguments
    ) -> ir.Value:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), generate
