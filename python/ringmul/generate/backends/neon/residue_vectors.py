"""Products modulo (x^n + 1, 2^k) through NTTs that stop where a residue fills one vector.

That is x^4 - z for one 32-bit prime, and x^8 - z for two 16-bit primes. No layer needs a shuffle.
Multiplication is Barrett's, in three instructions, and a prepared secret keeps z s beside s, so a
base product is a sum of rotations times lanes (Becker et al., Neon NTT).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from ringmul.algebra.ntt import Ntt, centred
from ringmul.generate.kernels import ranged
from ringmul.generate.kernels.butterflies import RangeError
from ringmul.generate.kernels.ranged import Ranged
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Function, Lane, Pointer, Register
from ringmul.generate.plan import NttPlan, PlanError
from ringmul.isa import neon
from ringmul.isa.neon import VECTOR_BYTES

HELD = 8  # vectors in registers during a pass

Vector = Ranged[Register]
Column = tuple[int, ...]  # a constant's value in each turn of a loop
Twiddle = Callable[[Ntt, int, int], int]


class Factor(NamedTuple):
    plain: Lane
    quotient: Lane
    values: Column


class Prime:
    """Barrett arithmetic in the lanes of one loop."""

    def __init__(self, code: AArch64Code, ntt: Ntt) -> None:
        self.code, self.ntt, self.modulus = code, ntt, ntt.modulus
        self.lanes = ntt.residue_length
        self.size = VECTOR_BYTES // self.lanes
        self.bits = 8 * self.size
        self.shape, self.half = {2: ("8h", "4h"), 4: ("4s", "2s")}[self.size]
        self.largest = (1 << self.bits - 1) - 1
        self._shift = self.modulus.bit_length() - 1

    def _constant(self, which: int) -> Lane:
        inverse = pow(self.modulus, -1, 1 << self.bits)
        quotient = ranged.barrett_quotient(1, self.modulus, self.bits + self._shift)
        lanes = self.modulus, inverse, quotient
        return Lane(self.code.vector_constant(lanes, self.size), which)

    def constant_factor(self, value: int) -> Factor:
        lanes = value, ranged.barrett_quotient(value, self.modulus, self.bits)
        register = self.code.vector_constant(lanes, self.size)
        return Factor(Lane(register, 0), Lane(register, 1), (value,))

    def add(self, a: Register, b: Register) -> Register:
        return self.code(neon.ADD[self.shape], a, b)

    def subtract(self, a: Register, b: Register) -> Register:
        return self.code(neon.SUB[self.shape], a, b)

    def product_bound(self, bound: int, values: Column) -> int:
        return max(ranged.barrett_bound(bound, each, self.modulus, self.bits) for each in values)

    def multiply(self, a: Vector, factor: Factor) -> Vector:
        quotient = self.code(neon.SQRDMULH[self.shape], a.value, factor.quotient)
        product = self.code(neon.MUL[self.shape], a.value, factor.plain)
        self.code(neon.MLS[self.shape], product, quotient, self._constant(0))
        return Ranged(product, self.product_bound(a.bound, factor.values))

    def reduce(self, a: Vector) -> Vector:
        """It overwrites `a`."""
        high = self.code(neon.SQDMULH[self.shape], a.value, self._constant(2))
        quotient = self.code(neon.SRSHR[self.shape], high, self._shift)
        self.code(neon.MLS[self.shape], a.value, quotient, self._constant(0))
        bound = ranged.barrett_bound(a.bound, 1, self.modulus, self.bits + self._shift)
        return Ranged(a.value, bound)

    def narrow(self, low: Register, high: Register, bound: int) -> Vector:
        """Montgomery reduction of two vectors of double lanes, into one."""
        code, shape = self.code, self.shape
        bound = ranged.montgomery_bound(bound, self.modulus, self.bits)
        if bound > self.largest:
            raise RangeError(f"a reduced sum of products reaches {bound}")
        multiple = code(neon.MUL[shape], code(neon.UZP1[shape], low, high), self._constant(1))
        code(neon.SMLSL[self.half], low, multiple, self._constant(0))
        code(neon.SMLSL2[shape], high, multiple, self._constant(0))
        return Ranged(code(neon.UZP2[shape], low, high), bound)


class Factors:
    """The factors of a loop. Those that change come from a table, each loaded at its first use."""

    def __init__(self, field: Prime, columns: Sequence[Column]) -> None:
        self.field, code = field, field.code
        unique = [column for column in dict.fromkeys(columns) if set(column) != {1}]
        self._fixed = [column for column in unique if len(set(column)) == 1]
        self._varying = [column for column in unique if len(set(column)) > 1]
        self._loaded: dict[int, Register] = {}
        self._row_bytes = 0
        if self._varying:
            rows = [self._row(self._varying, turn) for turn in range(len(columns[0]))]
            self._row_bytes = len(rows[0]) * field.size
            with code.hoisted():
                name = f"factors{len(code.function.tables)}"
                self._table = code.table(name, (v for row in rows for v in row), field.size)

    def _row(self, columns: Sequence[Column], turn: int) -> list[int]:
        field, row = self.field, []
        for column in columns:
            row += [column[turn], ranged.barrett_quotient(column[turn], field.modulus, field.bits)]
        return row + [0] * (-len(row) % field.lanes)

    def __getitem__(self, column: Column) -> Factor:
        field, code = self.field, self.field.code
        if column in self._fixed:
            which, lane = divmod(2 * self._fixed.index(column), field.lanes)
            lanes = self._row(self._fixed, 0)[which * field.lanes :][: field.lanes]
            register = code.vector_constant(lanes, field.size)
        else:
            which, lane = divmod(2 * self._varying.index(column), field.lanes)
            if which not in self._loaded:
                self._loaded[which] = code(neon.LDR, self._table.at(which * VECTOR_BYTES))
            register = self._loaded[which]
        return Factor(Lane(register, lane), Lane(register, lane + 1), column)

    def next_turn(self) -> None:
        if self._varying:
            self.field.code.advance(self._table, self._row_bytes)


class Pass:
    """A loop that takes the vectors at `positions` past each of `starts` through some layers."""

    def __init__(
        self, field: Prime, starts: range, positions: range, distances: Sequence[int], root: Twiddle
    ) -> None:
        self.field, self.starts, self.positions = field, starts, positions
        self._twiddles = {
            (distance, i): self.column(partial(root, field.ntt, distance), i)
            for distance in distances
            for i, position in enumerate(positions)
            if not position & distance
        }
        self._distances = distances

    def column(self, function: Callable[[int], int], index: int) -> Column:
        values = (function(start + self.positions[index]) for start in self.starts)
        return tuple(centred(value, self.field.modulus) for value in values)

    def columns(self, function: Callable[[int], int]) -> list[Column]:
        return [self.column(function, i) for i in range(HELD)]

    @contextmanager
    def loop(self, title: str, *moving: Pointer, more: Sequence[Column] = ()) -> Iterator[None]:
        """`moving` point to lanes of the field's size, and `more` are further factors."""
        code = self.field.code
        with code.loop(title, len(self.starts)):
            self.factors = Factors(self.field, [*self._twiddles.values(), *more])
            yield
            self.factors.next_turn()
            for pointer in moving:
                code.advance(pointer, self.starts.step * self.field.size)

    def load(self, source: Pointer, bound: int) -> list[Vector]:
        offsets = (position * self.field.size for position in self.positions)
        return [Ranged(self.field.code(neon.LDR, source.at(at)), bound) for at in offsets]

    def store(self, target: Pointer, values: Sequence[Vector], offset: int = 0) -> int:
        for position, each in zip(self.positions, values, strict=True):
            self.field.code.put(
                neon.STR, each.value, target.at(offset + position * self.field.size)
            )
        return max(each.bound for each in values)

    def layers(self, values: list[Vector], limit: int | None = None) -> None:
        """`limit` holds for the results."""
        for distance in self._distances:

            def factor(low: int, distance: int = distance) -> Factor | None:
                column = self._twiddles[distance, low]
                return None if set(column) == {1} else self.factors[column]

            last = distance == self._distances[-1]
            gap = distance // self.positions.step
            ranged.layer(self.field, values, gap, factor, limit if last else None)


def _wrap(ntt: Ntt, position: int) -> int:
    return ntt.residue_root(position // ntt.residue_length)


def _twist(ntt: Ntt, scale: int, position: int) -> int:
    return scale * ranged.twist(ntt, position)


class Kernels:
    """Writes the kernels of one plan, and holds the bounds that they hand to each other.

    An image holds the residues of each prime in turn. A prepared secret is two images: z s, then s.
    """

    def __init__(self, plan: NttPlan, prefix: str) -> None:
        self.plan, self.prefix, self.n = plan, prefix, plan.problem.n
        self.lanes = plan.ntts[0].residue_length
        if plan.centred or (len(plan.ntts), self.lanes) not in ((1, 4), (2, 8)):
            raise PlanError("NEON splits down to 4 coefficients for one prime, or 8 for two")
        if not HELD < self.n // self.lanes <= HELD * HELD:
            raise PlanError(f"two passes cannot transform {self.n} coefficients")
        self.wide = len(plan.ntts) == 1
        self.part_bytes = self.n // self.lanes * VECTOR_BYTES
        self.image_bytes = self.part_bytes * len(plan.ntts)
        distances = [self.n >> i + 1 for i in range(plan.ntts[0].layers)]
        self._outer_distances, self._inner_distances = distances[:3], distances[3:]
        self.prepared_bound = self.image_bound = self.sum_bound = 0

    def _code(self, name: str, parameters: str) -> AArch64Code:
        name = f"{self.prefix}_{name}"
        return AArch64Code(name, f"{name}({parameters})", clears_vectors=False)

    @staticmethod
    def _finish(code: AArch64Code, summary: str) -> Function:
        code.function.description += f"\n{summary}"
        return code.finish()

    def _outer(self, field: Prime, distances: Sequence[int], root: Twiddle, step: int = 0) -> Pass:
        stride = self.n // HELD
        starts = range(0, stride, step or self.lanes)
        return Pass(field, starts, range(0, self.n, stride), distances, root)

    def _inner(self, field: Prime, distances: Sequence[int], root: Twiddle) -> Pass:
        span = HELD * self.lanes
        return Pass(field, range(0, self.n, span), range(0, span, self.lanes), distances, root)

    def _widening_pass(self, field: Prime, out: Pointer, a: Pointer, bound: int) -> int:
        """The first root is so small that its product needs no reduction. The upper half comes out
        negated, in both operands, which their product does not show."""
        code, root = field.code, field.ntt.root(1)
        if abs(root) >> 15:
            raise PlanError(f"the square root of -1 must fit 16 bits; {root} does not")
        walk = self._outer(field, self._outer_distances[1:], ranged.forward_twiddle, 2 * self.lanes)
        with walk.loop("Widen, and layers 1 to 3", out):
            inputs = [code(neon.LDR, a.at(2 * position)) for position in walk.positions]
            code.advance(a, VECTOR_BYTES)
            halves = (
                (neon.SMULL["4h"], neon.SADDW["4h"], neon.SSUBW["4h"]),
                (neon.SMULL2["8h"], neon.SADDW2["8h"], neon.SSUBW2["8h"]),
            )
            for half, (multiply, *combines) in enumerate(halves):
                products = [code(multiply, x, code.vector_constant(root)) for x in inputs[4:]]
                values = [
                    Ranged(code(combine, product, low), bound * (1 + abs(root)))
                    for combine in combines
                    for product, low in zip(products, inputs[:4], strict=True)
                ]
                walk.layers(values)
                result = walk.store(out, values, half * VECTOR_BYTES)
        return result

    def _first_pass(self, field: Prime, part: Pointer, operand: Pointer, bound: int) -> int:
        code = field.code
        out, a = code.offset_copy(part, part.position), code.offset_copy(operand, 0)
        if self.wide:
            return self._widening_pass(field, out, a, bound)
        walk = self._outer(field, self._outer_distances, ranged.forward_twiddle)
        with walk.loop(f"Layers 1 to 3 modulo {field.modulus}", out, a):
            values = walk.load(a, bound)
            walk.layers(values)
            return walk.store(out, values)

    def prepare(self) -> Function:
        code = self._code("prepare", "int16_t *out, const int16_t *s")
        out, s = code.pointer_argument("out"), code.pointer_argument("s")
        for ntt in self.plan.ntts:
            field = Prime(code, ntt)
            bound = self._first_pass(field, out, s, self.plan.problem.secret_bound)
            walk = self._inner(field, self._inner_distances, ranged.forward_twiddle)
            wraps = walk.columns(partial(_wrap, ntt))
            with walk.loop("The other layers, and z s", out, more=wraps):
                values = walk.load(out, bound)
                walk.layers(values)
                if not self.wide:
                    values = [field.reduce(each) for each in values]
                plain = walk.store(out, values, self.image_bytes)
                products = [
                    field.multiply(each, walk.factors[wrap])
                    for each, wrap in zip(values, wraps, strict=True)
                ]
                self.prepared_bound = max(self.prepared_bound, plain, walk.store(out, products))
        bound = self.plan.problem.secret_bound
        return self._finish(code, f"|s| <= {bound} gives |out| <= {self.prepared_bound}.")

    def forward(self) -> Function:
        code = self._code("forward", "int16_t *out, const int16_t *a")
        out, a = code.pointer_argument("out"), code.pointer_argument("a")
        for ntt in self.plan.ntts:
            field = Prime(code, ntt)
            bound = self._first_pass(field, out, a, self.plan.operand_bound)
            room = field.largest - ntt.modulus // 2 - 1 << field.bits  # of a sum of products
            limit = room // (self.plan.problem.terms * self.lanes * self.prepared_bound)
            walk = self._inner(field, self._inner_distances, ranged.forward_twiddle)
            with walk.loop("The other layers", out):
                values = walk.load(out, bound)
                walk.layers(values, min(limit, field.largest))
                self.image_bound = max(self.image_bound, walk.store(out, values))
        bound = self.plan.operand_bound
        return self._finish(code, f"|a| <= {bound} gives |out| <= {self.image_bound}.")

    def _products(self, field: Prime, a: Pointer, s: Pointer, at: int, terms: int) -> Vector:
        code = field.code
        sums: list[Register] = []
        for term in range(terms):
            lanes = code(neon.LDR, a.at(at + term * self.image_bytes))
            wrapped, plain = (
                code(neon.LDR, s.at(at + (2 * term + i) * self.image_bytes)) for i in (0, 1)
            )
            for power in range(self.lanes):
                start = (self.lanes - power) * field.size
                rotated = code(neon.EXT, wrapped, plain, start) if power else plain
                operands = rotated, Lane(lanes, power)
                if sums:
                    code(neon.SMLAL[field.half], sums[0], *operands)
                    code(neon.SMLAL2[field.shape], sums[1], *operands)
                else:
                    forms = neon.SMULL[field.half], neon.SMULL2[field.shape]
                    sums = [code(form, *operands) for form in forms]
        bound = terms * self.lanes * self.image_bound * self.prepared_bound
        return field.narrow(sums[0], sums[1], bound)

    def dot(self, terms: int, accumulates: bool = False) -> Function:
        name = "accumulate" if accumulates else f"dot{terms}"
        code = self._code(name, "int16_t *out, const int16_t *a, const int16_t *s")
        # `out` may be `a`, as each vector is read before it is written.
        out, a, s = pointers = [code.pointer_argument(each) for each in ("out", "a", "s")]
        step = VECTOR_BYTES * (2 if terms * self.lanes <= 8 else 1)
        bound = 0
        for ntt in self.plan.ntts:
            field = Prime(code, ntt)
            with code.loop(f"Residues modulo {ntt.modulus}", self.part_bytes // step):
                for at in range(0, step, VECTOR_BYTES):
                    total = self._products(field, a, s, at, terms)
                    if accumulates:
                        old = field.reduce(Ranged(code(neon.LDR, out.at(at)), field.largest))
                        total = Ranged(field.add(old.value, total.value), old.bound + total.bound)
                    code.put(neon.STR, total.value, out.at(at))
                for pointer in pointers:
                    code.advance(pointer, step)
            bound = max(bound, total.bound)
            if bound > field.largest:
                raise RangeError(f"a sum reaches {bound}")
        self.sum_bound = max(self.sum_bound, bound)
        summary = "out += a s" if accumulates else f"out = the sum of {terms} products a s"
        return self._finish(code, f"{summary}, over 2^{field.bits}. |out| <= {bound}.")

    def inverse(self) -> Function:
        code = self._code("inverse", "uint16_t *r, int16_t *sum")
        r, total = code.pointer_argument("r"), code.pointer_argument("sum")
        first_bound = 0
        for index, ntt in enumerate(self.plan.ntts):
            field = Prime(code, ntt)
            walk = self._inner(field, self._inner_distances[::-1], ranged.inverse_twiddle)
            with walk.loop(f"The first layers modulo {ntt.modulus}", total):
                values = walk.load(total, self.sum_bound)
                walk.layers(values)
                bound = walk.store(total, values)

            walk = self._outer(field, self._outer_distances[::-1], ranged.inverse_twiddle)
            # It undoes the division of the base product. _exact_product wants it negated.
            scale = (-1 if self.wide else 1) << field.bits
            twists = walk.columns(partial(_twist, ntt, scale))
            part = code.offset_copy(total, index * self.part_bytes)
            first_part = code.offset_copy(total, 0) if index else None
            moving = [part, first_part] if first_part else [part]
            with walk.loop("The last three layers, and the twist", *moving, more=twists):
                values = walk.load(part, bound)
                values[0] = field.reduce(values[0])  # all others are multiplied on their way
                walk.layers(values)
                for i, position in enumerate(walk.positions):
                    twist = walk.factors[twists[i]]
                    if self.wide:
                        result = self._exact_product(field, values[i], twist)
                        code.put(neon.STR_D, result, r.at(2 * position))
                        continue
                    values[i] = field.multiply(values[i], twist)
                    if first_part:
                        first = Ranged(code(neon.LDR, first_part.at(2 * position)), first_bound)
                        result = self._combined(field, first, values[i])
                        code.put(neon.STR, result, r.at(2 * position))
                if self.wide or first_part:
                    code.advance(r, 2 * self.lanes)
                else:
                    first_bound = walk.store(part, values)
        bits = self.plan.problem.bits
        return self._finish(code, f"r = sum modulo 2^{bits}, for |sum| <= {self.sum_bound}.")

    def _masked(self, code: AArch64Code, value: Register) -> Register:
        return code(neon.AND, value, code.vector_constant((1 << self.plan.problem.bits) - 1))

    def _exact_product(self, field: Prime, a: Vector, negated: Factor) -> Register:
        """The low bits of a Barrett product need only low halves, and the modulus counts as 1."""
        code, bits = field.code, self.plan.problem.bits
        if field.modulus % (1 << bits) != 1:
            raise PlanError(f"the modulus must be 1 modulo 2^{bits}")
        bound = field.product_bound(a.bound, negated.values)
        ranged.require_exact(bound, self.plan.result_bound, field.modulus)
        quotient = code(neon.SQRDMULH["4s"], a.value, negated.quotient)
        result, low = (code(neon.XTN["4h"], each) for each in (quotient, a.value))
        code(neon.MLS["4h"], result, low, Lane(negated.plain.register, 2 * negated.plain.which))
        return self._masked(code, result)

    def _combined(self, field: Prime, first: Vector, second: Vector) -> Register:
        """The Chinese remainder theorem. It overwrites `first`."""
        code, other = field.code, self.plan.ntts[0].modulus
        if first.bound + second.bound > field.largest:
            raise RangeError("the difference of two residues overflows")
        difference = Ranged(field.subtract(second.value, first.value), first.bound + second.bound)
        inverse = centred(pow(other, -1, field.modulus), field.modulus)
        digit = field.multiply(difference, field.constant_factor(inverse))
        reach = first.bound + other * digit.bound
        ranged.require_exact(reach, self.plan.result_bound, other * field.modulus)
        code(neon.MLA["8h"], first.value, digit.value, code.vector_constant(other))
        return self._masked(code, first.value)


def ntt_kernels(plan: NttPlan, prefix: str) -> list[Function]:
    kernels = Kernels(plan, prefix)
    return [
        kernels.prepare(),
        kernels.forward(),
        *(kernels.dot(terms) for terms in range(1, plan.problem.terms + 1)),
        kernels.dot(1, accumulates=True),
        kernels.inverse(),
    ]
