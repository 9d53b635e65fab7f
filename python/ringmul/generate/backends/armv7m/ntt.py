"""The NTT in core registers, with Cooley-Tukey butterflies both ways (Abdulrahman et al.).

Forward passes merge two layers, whose three twiddles stay in registers; three layers would need
the FPU to hold theirs, and come out no faster. The inverse is a cyclic transform followed by a
twist. Its values grow by a constant in each layer, and its first layers have few twiddles, so
three of them merge.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ringmul.algebra.ntt import Ntt, centred
from ringmul.generate.backends.armv7m.field import Field, Twiddle
from ringmul.generate.backends.armv7m.scalar_code import ScalarCode
from ringmul.generate.backends.armv7m.sweep import REGISTERS, Cursor, Shape, sweep
from ringmul.generate.kernels.bounds import Lowered, RangeError
from ringmul.generate.kernels.butterflies import Bounded, subtree
from ringmul.generate.machine.code import Address, Function, Pointer, Register
from ringmul.isa import thumb

COEFFICIENT = 2  # bytes
RADIX = 4


def _radix4(field: Field, x: Sequence[Bounded], roots: Sequence[Twiddle]) -> list[Bounded]:
    (x0, x2), (x1, x3) = (field.butterfly(x[k], x[k + 2], roots[0]) for k in (0, 1))
    return [*field.butterfly(x0, x1, roots[1]), *field.butterfly(x2, x3, roots[2])]


def _small_radix4(
    field: Field, ntt: Ntt, x: Sequence[Bounded], roots: Sequence[Twiddle], half: int | None = None
) -> list[Bounded]:
    """Layers 1 and 2, or one half of their results, for inputs so small that no product needs
    reducing. Twiddles are the plain roots; up to sign, the product of two is the third."""

    def plus(base: Bounded, *terms: tuple[int, int, int]) -> tuple[Register, int]:
        """Terms are an input, a root and a sign."""
        total = base.register
        for k, root, sign in terms:
            form = thumb.MLA if sign > 0 else thumb.MLS
            total = field.code(form, x[k].register, roots[root][0], total)
        return total, sum(x[k].bound for k, _, _ in terms) * (ntt.modulus // 2)

    if half is None:
        bases = dict(enumerate(field.with_difference(x[0], *plus(x[0], (2, 0, 1)))))
    else:
        total, added = plus(x[0], (2, 0, 1 - 2 * half))
        bases = {half: Bounded(total, x[0].bound + added)}
    outputs: list[Bounded] = []
    for side, base in bases.items():
        cube = centred((1 - 2 * side) * ntt.root(1) * ntt.root(2 + side), ntt.modulus)
        terms = (1, 1 + side, 1), (3, 2 - side, cube // ntt.root(3 - side))
        outputs += field.with_difference(base, *plus(base, *terms))
    return outputs


def _cyclic_layers(field: Field, x: list[Bounded], roots: Sequence[Twiddle]) -> list[Bounded]:
    """Decimation in time: layer t pairs values 2^t apart, and takes the next 2^t twiddles."""
    for half in (1 << layer for layer in range(len(x).bit_length() - 1)):
        for k in (k for k in range(len(x)) if not k & half):
            x[k], x[k + half] = field.butterfly(x[k], x[k + half], roots[half - 1 + k % half])
    return x


def _first_cyclic_layers(field: Field, x: list[Bounded], roots: Sequence[Twiddle]) -> list[Bounded]:
    """The same for 4 values, given the fourth root, or for 8, given w, w^2 and w^3."""

    def plain(k: int, half: int) -> None:
        x[k], x[k + half] = field.add_and_subtract(x[k], *x[k + half])

    for half in (1 << layer for layer in range(len(x).bit_length() - 1)):
        for k in range(0, len(x), 2 * half):
            plain(k, half)
    fourth_root = roots[len(roots) // 2]
    x[1], x[3] = field.butterfly(x[1], x[3], fourth_root)
    if len(x) == 2 * RADIX:
        x[2], x[6] = field.butterfly(x[2], x[6], fourth_root)
        (x[1], x[5]), (x[3], x[7]) = field.eighth_root_butterflies(
            (x[1], x[3]), (x[5], x[7]), roots
        )
    return x


def part_of(whole: range, half: int | None) -> range:
    size = len(whole) // 2
    return whole if half is None else whole[half * size : (half + 1) * size]


def half_cursor(pointer: Pointer, n: int) -> Cursor:
    """Half a transform as words, laid out so that its first pass can work in place."""
    return Cursor(pointer, COEFFICIENT, odd_start=n)


def _title(first: int, layers: int) -> str:
    return f"layers {first + 1} to {first + layers}" if layers > 1 else f"layer {first + 1}"


@dataclass(frozen=True)
class Transforms:
    """Kernels for one modulus. A loop of a forward pass has `unroll` butterflies."""

    ntt: Ntt
    field: type[Field]
    unroll: int = 4

    def _start(self, name: str) -> Field:
        return self.field(ScalarCode(name, ""), self.ntt.modulus)

    def _store_all(
        self, field: Field, values: Sequence[Bounded], places: Sequence[Address], ceiling: int
    ) -> int:
        """Reduce what passes the ceiling, and return the bound of what is stored."""
        largest = 0
        for value, place in zip(values, places, strict=True):
            value = field.reduce(value) if value.bound > ceiling else value
            field.store(value, place)
            largest = max(largest, value.bound)
        return largest

    def _ceiling(self, field: Field, later_layers: int) -> int:
        limit = field.stored_limit()
        return limit - later_layers * field.product_bound(limit)

    def forward(self, name: str, bound: int, bits: int | None, reduced: bool = False) -> Lowered:
        """Coefficients are `bits`-bit words taken as signed, or else signed halfwords.

        With 16-bit elements it may run in place.
        """
        field, ntt = self._start(name), self.ntt
        code, input_bound = field.code, bound
        out = Cursor(code.pointer_argument("out"), field.element_bytes)
        source = Cursor(code.pointer_argument("source"), COEFFICIENT)
        for first in range(0, ntt.layers, 2):
            later = ntt.layers - first - 2
            ceiling = ntt.modulus // 2 if reduced and not later else self._ceiling(field, later)
            bound = self._forward_pass(
                field, first, out, out if first else source, bound, bits, ceiling
            )
        taken = f"the low {bits} bits of a, as signed" if bits else f"|a| <= {input_bound}"
        code.function.description = (
            f"{name}(int{8 * field.element_bytes}_t *out, const {'u' * bool(bits)}int16_t *a), "
            f"{taken}\n{ntt.layers} layers modulo {ntt.modulus}; |out| <= {bound}."
        )
        return Lowered(code.finish(), bound)

    def forward_half(self, name: str, bound: int, half: int) -> Lowered:
        """Half the residues of a small polynomial, as words. They fit where its halfwords were."""
        field, ntt = self._start(name), self.ntt
        code, input_bound, quarter, bounds = field.code, bound, ntt.n // RADIX, []
        # One name for both buffers, as they may be the same.
        out = half_cursor(code.pointer_argument("both"), ntt.n)
        source = Cursor(code.pointer_argument("both"), COEFFICIENT)

        def two_columns(column: int, roots: Sequence[Twiddle]) -> None:
            inputs = [
                [Bounded(field.load_small(source.at(c + k * quarter)), bound) for k in range(RADIX)]
                for c in (column, column + 1)
            ]
            results = [_small_radix4(field, ntt, x, roots, half) for x in inputs]
            for c, values in enumerate(results, column):
                places = [out.at(c + k * quarter) for k in range(len(values))]
                bounds.append(self._store_all(field, values, places, field.limit))

        shape = Shape(1, 0, quarter // self.unroll, self.unroll, range(0, self.unroll, 2))
        roots = [[(ntt.root(node),) for node in subtree(1, 2)]]
        sweep(field, _title(0, 2), shape, [out, source], roots, RADIX, two_columns)
        bound = max(bounds)
        for first in range(2, ntt.layers, 2):
            ceiling = self._ceiling(field, ntt.layers - first - 2)
            bound = self._forward_pass(field, first, out, out, bound, None, ceiling, half)
        code.function.description = (
            f"{name}(int32_t out[{ntt.n // 2}], const int16_t *s), |s| <= {input_bound}\n"
            f"Half {half} of {ntt.layers} layers modulo {ntt.modulus}, even coefficients first; "
            f"|out| <= {bound}. out may be s."
        )
        return Lowered(code.finish(), bound)

    def _forward_pass(
        self,
        field: Field,
        first: int,
        out: Cursor,
        source: Cursor,
        bound: int,
        bits: int | None,
        ceiling: int,
        half: int | None = None,
    ) -> int:
        ntt, bounds = self.ntt, []
        nodes = part_of(range(1 << first, 2 << first), half)
        groups, quarter = len(nodes), (ntt.n >> first) // RADIX
        unroll = min(quarter, self.unroll * field.lanes)
        shape = Shape(
            groups, RADIX * quarter, quarter // unroll, unroll, range(0, unroll, field.lanes)
        )
        roots = [[ntt.root(node) for node in subtree(top, 2)] for top in nodes]
        small = not first and field.element_bytes == 4 and 2 * bound * ntt.modulus < ceiling // 2
        twiddles = [[(root,) if small else field.words(root) for root in row] for row in roots]

        def load(element: int) -> Register:
            address = source.at(element)
            if first:
                return field.load(address)
            return field.load_centred(address, bits) if bits else field.load_small(address)

        def body(column: int, twiddles: Sequence[Twiddle]) -> None:
            elements = [column + k * quarter for k in range(RADIX)]
            values = [Bounded(load(element), bound) for element in elements]
            if small:
                values = _small_radix4(field, ntt, values, twiddles)
            else:
                values = _radix4(field, values, twiddles)
            bounds.append(self._store_all(field, values, [*map(out.at, elements)], ceiling))

        cursors = [out] if first else [out, source]
        sweep(field, _title(first, 2), shape, cursors, twiddles, RADIX, body)
        return max(bounds)

    def inverse(
        self, name: str, bound: int, scale: int, bits: int | None, result_bound: int = 0
    ) -> Function:
        """Multiply by `scale` too. With `bits`, write that many low bits of the integer result to a
        second buffer; else leave centred residues in place."""
        field, ntt = self._start(name), self.ntt
        code, size = field.code, 8 * field.element_bytes
        out = code.park(code.pointer_argument("r")) if bits else None
        data = Cursor(code.pointer_argument("sum"), field.element_bytes)
        if result_bound > field.exact_up_to:
            raise RangeError(f"{name}: results up to {result_bound} are not exact")
        result = f"r = its low {bits} bits, and sum is overwritten" if out else "centred, in place"
        code.function.description = (
            f"{name}({'uint16_t *r, ' * bool(out)}int{size}_t *sum), |sum| <= {bound}\n"
            f"{centred(scale, ntt.modulus)} NTT^-1(sum) modulo {ntt.modulus}; {result}."
        )
        head = 3 if 2 * RADIX + field.own_registers + 3 <= REGISTERS else 2
        passes = [head] + [2] * ((ntt.layers - head) // 2) + [1] * ((ntt.layers - head) % 2)
        for index, layers in enumerate(passes[:-1]):
            ceiling = self._ceiling(field, sum(passes[index + 1 :]))
            bound = self._inverse_pass(field, data, sum(passes[:index]), layers, bound, ceiling)
        result_cursor = Cursor(out.fetch(), COEFFICIENT) if out else None
        self._twisting_pass(field, data, result_cursor, passes[-1], bound, scale, bits or 0)
        return code.finish()

    def _cyclic_root(self, layer: int, position: int) -> int:
        exponent = -position * (self.ntt.residues >> layer)
        return pow(self.ntt.psi, exponent, self.ntt.modulus)

    def _cyclic_roots(self, done: int, layers: int, group: int) -> list[int]:
        return [
            self._cyclic_root(done + layer, group + (k << done))
            for layer in range(layers)
            for k in range(1 << layer)
        ]

    def _cyclic_shape(self, field: Field, done: int, layers: int) -> tuple[Shape, range]:
        """Return the loops, and the distances from a column to the values that it combines."""
        length = self.ntt.residue_length
        block = length << done + layers
        shape = Shape(1 << done, length, self.ntt.n // block, block, range(0, length, field.lanes))
        return shape, range(0, block, length << done)

    def _inverse_pass(
        self, field: Field, data: Cursor, done: int, layers: int, bound: int, ceiling: int
    ) -> int:
        (shape, distances), bounds = self._cyclic_shape(field, done, layers), []
        if done:
            roots = [self._cyclic_roots(done, layers, group) for group in range(shape.groups)]
        else:
            roots = [[self._cyclic_root(layers - 1, k) for k in range(1, 1 << layers - 1)]]

        def body(column: int, twiddles: Sequence[Twiddle]) -> None:
            places = [data.at(column + distance) for distance in distances]
            values = [Bounded(field.load(place), bound) for place in places]
            if not done and bound << layers > field.limit - field.modulus:
                values = [field.reduce(value) for value in values]
            values = (_cyclic_layers if done else _first_cyclic_layers)(field, values, twiddles)
            bounds.append(self._store_all(field, values, places, ceiling))

        twiddles = [[field.words(root) for root in row] for row in roots]
        sweep(field, _title(done, layers), shape, [data], twiddles, len(distances), body)
        return max(bounds)

    def _twisting_pass(
        self,
        field: Field,
        data: Cursor,
        out: Cursor | None,
        layers: int,
        bound: int,
        scale: int,
        bits: int,
    ) -> None:
        code, ntt, done = field.code, self.ntt, self.ntt.layers - layers
        shape, distances = self._cyclic_shape(field, done, layers)
        scale *= pow(ntt.residues, -1, ntt.modulus)
        twiddles = [
            [field.words(root) for root in self._cyclic_roots(done, layers, group)]
            + [
                field.exact_words(scale * pow(ntt.psi, -group - (k << done), ntt.modulus))
                for k in range(1 << layers)
            ]
            for group in range(shape.groups)
        ]

        def body(column: int, twiddles: Sequence[Twiddle]) -> None:
            elements = [column + distance for distance in distances]
            values = [Bounded(field.load(data.at(element)), bound) for element in elements]
            values = _cyclic_layers(field, values, twiddles)
            for element, value, twist in zip(
                elements, values, twiddles[-len(values) :], strict=True
            ):
                value = field.exact(value, twist)
                if out:
                    code(thumb.STRH, code(thumb.UBFX, value.register, 0, bits), out.at(element))
                else:
                    field.store(value, data.at(element))

        title = f"{_title(done, layers)}, and the twist"
        sweep(field, title, shape, [data, out] if out else [data], twiddles, len(distances), body)
