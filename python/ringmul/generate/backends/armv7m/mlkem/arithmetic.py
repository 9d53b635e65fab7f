"""The seven-layer transform with Plantard multiplication, and products in its domain."""

from __future__ import annotations

from collections.abc import Sequence

from ringmul.generate.backends.armv7m.field import Field, Twiddle
from ringmul.generate.backends.armv7m.mlkem.cores import Core
from ringmul.generate.backends.armv7m.ntt import COEFFICIENT, Transforms
from ringmul.generate.backends.armv7m.scalar_code import WORD, ScalarCode
from ringmul.generate.backends.armv7m.sweep import Cursor, Shape, sweep
from ringmul.generate.kernels.bounds import Lowered, require
from ringmul.generate.kernels.butterflies import Bounded, subtree
from ringmul.generate.kernels.mlkem import FORWARD_GROWTH, NTT, N, Q
from ringmul.generate.machine.code import Function, Shifted
from ringmul.isa import thumb

HEAD_LAYERS = 3


def _merged_layers(
    field: Field, x: Sequence[Bounded], roots: Sequence[Twiddle], node: int = 1
) -> list[Bounded]:
    half = len(x) // 2
    if not half:
        return list(x)
    pairs = [field.butterfly(x[k], x[k + half], roots[node - 1]) for k in range(half)]
    return [
        value
        for side in (0, 1)
        for value in _merged_layers(field, [pair[side] for pair in pairs], roots, 2 * node + side)
    ]


class OddTransforms(Transforms):
    """With an odd number of layers, the first forward pass merges three."""

    def forward_in_place(self, name: str, bound: int) -> Lowered:
        field, width, bounds = self._start(name), 1 << HEAD_LAYERS, []
        code, distance = field.code, N // width
        data = Cursor(code.pointer_argument("a"), COEFFICIENT)

        def body(column: int, roots: Sequence[Twiddle]) -> None:
            places = [data.at(column + k * distance) for k in range(width)]
            values = _merged_layers(field, [Bounded(field.load(p), bound) for p in places], roots)
            bounds.append(self._store_all(field, values, places, field.limit))

        shape = Shape(1, 0, distance // field.lanes, field.lanes, [0])
        roots = [[field.words(NTT.root(node)) for node in subtree(1, HEAD_LAYERS)]]
        sweep(field, f"layers 1 to {HEAD_LAYERS}", shape, [data], roots, width, body)
        result = max(bounds)
        for first in range(HEAD_LAYERS, NTT.layers, 2):
            result = self._forward_pass(field, first, data, data, result, None, field.limit)
        require("the growth of the transform", result - bound, FORWARD_GROWTH)
        code.function.description = f"{name}(int16_t *a)\nFor |a| <= {bound}; |out| <= {result}."
        return Lowered(code.finish(), result)


def multiply_add(name: str, kind: type[Core], count: int, b_bound: int) -> Function:
    """The sum joins the product before its one reduction, so it does not grow."""
    code = ScalarCode(
        name,
        f"{name}(int16_t *sum, const int16_t *a, const int16_t *b, size_t first)\n"
        f"For 12-bit a, |b| <= {b_bound} and any sum; |out| <= {kind.sum_bound(b_bound)}.",
    )
    pointers = [code.pointer_argument(buffer) for buffer in ("sum", "a", "b")]
    first = code.argument()
    core, field = kind(code), kind.field(code, Q)
    roots = (field.words(NTT.residue_root(k))[0] for k in range(NTT.residues))
    table = code.table("roots", roots)
    code.put(thumb.ADD, table.register, table.register, Shifted(first, "lsl", 1))

    def root(offset: int) -> Twiddle:
        return Twiddle(lambda _: code(thumb.LDR, table.at(offset)))

    step = 8 * WORD
    with code.walk("8 residues", table, step, count * COEFFICIENT // step):
        for offset in range(0, step, WORD):
            core.add_product(field, pointers, offset, root(offset), b_bound)
        for pointer in pointers:
            code.advance(pointer, step)
    return code.finish()


def reduce(name: str, kind: type[Core]) -> Function:
    code, step = ScalarCode(name, f"{name}(int16_t *a)\nFrom any values to [0, {Q})."), 8 * WORD
    core, data = kind(code), code.pointer_argument("a")
    with code.walk("16 coefficients", data, step, N * COEFFICIENT // step):
        for offset in range(0, step, WORD):
            core.reduce_pair(data, offset)
    return code.finish()
