"""Products modulo (x^n + 1, 2^k) through NTTs that stop where a residue fills one vector.

That is x^4 - z for one 32-bit prime, and x^8 - z for two 16-bit primes. No layer needs a shuffle.
Multiplication is Barrett's, in three instructions, and a prepared secret keeps z s beside s, so a
base product is a sum of rotations times lanes (Becker et al., Neon NTT).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from ringmul.algebra.ntt import Ntt
from ringmul.generate.backends.neon.modular import NeonLanes, Word
from ringmul.generate.backends.neon.ntt import HELD, OUTER_LAYERS, load, store
from ringmul.generate.kernels.bounds import Bounded, require_exact
from ringmul.generate.kernels.field import WHEN_NEEDED, Field
from ringmul.generate.kernels.networks import Network
from ringmul.generate.kernels.reducers import Barrett, Factor, montgomery_bound
from ringmul.generate.kernels.transform import lifted_inverse
from ringmul.generate.kernels.vector_ntt import Pass, in_order
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Function, Lane, Pointer, Register
from ringmul.generate.plan import NttPlan, PlanError
from ringmul.generate.signature import (
    INT16,
    INT32,
    Signature,
    reads,
    updates,
    writes,
)
from ringmul.isa import neon
from ringmul.isa.neon import VECTOR_BYTES

Vector = Bounded[Register]


class _Lanes(NeonLanes):
    """The constants of a modulus share one vector, and a reduction is as tight as it can be."""

    def __init__(self, code: AArch64Code, ntt: Ntt) -> None:
        q, bits = ntt.modulus, 8 * VECTOR_BYTES // ntt.residue_length
        self._shift = q.bit_length() - 1
        precise = Barrett(q, bits, bits - 1 + self._shift)
        super().__init__(code, bits, Barrett(q, bits, tight=precise))
        self._constants = q, pow(q, -1, 1 << bits), precise.scaled(1)

    def modulus_word(self) -> Word:
        return Lane(self.constant(self._constants), 0)

    def reduce(self, a: Register, modulus: int) -> Register:
        high = self.code(neon.SQDMULH[self.shape], a, Lane(self.constant(self._constants), 2))
        return self.less_multiple(a, self.code(neon.SRSHR[self.shape], high, self._shift), modulus)

    def narrow(self, low: Register, high: Register) -> Register:
        """Montgomery reduction of two vectors of double lanes, into one."""
        code, shape = self.code, self.shape
        inverse = Lane(self.constant(self._constants), 1)
        multiple = self.low_product(code(neon.UZP1[shape], low, high), inverse)
        code(neon.SMLSL[self.half_shape], low, multiple, self.modulus_word())
        code(neon.SMLSL2[shape], high, multiple, self.modulus_word())
        return code(neon.UZP2[shape], low, high)


class _Prime(Field[Register]):
    lanes: _Lanes

    def __init__(self, code: AArch64Code, ntt: Ntt) -> None:
        lanes = _Lanes(code, ntt)
        super().__init__(lanes, lanes.reducer, WHEN_NEEDED)
        self.code, self.ntt = code, ntt


class _Loop:
    """Takes the vectors at `positions` past each of `shifts` through some layers."""

    def __init__(
        self, field: _Prime, network: Network, shifts: range, positions: range, layers: slice
    ) -> None:
        self.lanes, self.vectors = field.lanes, Pass(field, field.ntt, network, shifts)
        self.layout = in_order(positions, self.lanes.width)
        distances = Network.FORWARD.distances(field.ntt)[layers]
        self.distances = distances if network is Network.FORWARD else distances[::-1]

    @contextmanager
    def turns(
        self, title: str, *moving: Pointer, more: Sequence[Factor] = ()
    ) -> Iterator[Pass[Register]]:
        """`moving` point to lanes of the field's size, and `more` are further factors."""
        lanes, vectors = self.lanes, self.vectors
        factors = [*vectors.twiddles(self.layout, self.distances), *more]
        with lanes.loop(title, len(vectors.shifts), factors):
            yield vectors
            for pointer in moving:
                lanes.code.advance(pointer, vectors.shifts.step * lanes.size)

    def load(self, source: Pointer, bound: int) -> None:
        load(self.vectors, self.lanes, source, self.layout, bound)

    def layers(self, limit: int | None = None) -> None:
        self.vectors.layers(self.distances, limit)

    def store(self, target: Pointer, offset: int = 0) -> int:
        store(self.vectors, self.lanes, target, self.layout, offset)
        return self.vectors.bound


class _Multiplier:
    """Writes the kernels of one plan, and holds the bounds that they hand to each other.

    An image holds the residues of each prime in turn. A prepared secret is two images: z s, then s.
    """

    def __init__(self, plan: NttPlan, prefix: str) -> None:
        self.plan, self.prefix, self.n = plan, prefix, plan.problem.n
        self.width = plan.ntts[0].residue_length
        if plan.centred or (len(plan.ntts), self.width) not in ((1, 4), (2, 8)):
            raise PlanError("NEON splits down to 4 coefficients for one prime, or 8 for two")
        if not HELD < self.n // self.width <= HELD * HELD:
            raise PlanError(f"two passes cannot transform {self.n} coefficients")
        self.has_words = len(plan.ntts) == 1
        self.part_bytes = self.n // self.width * VECTOR_BYTES
        self.image_bytes = self.part_bytes * len(plan.ntts)
        self.prepared_bound = self.image_bound = self.sum_bound = 0
        self.element = INT32 if self.has_words else INT16
        self.length = self.n * len(plan.ntts)  # of an image

    def _code(self, name: str) -> AArch64Code:
        return AArch64Code(f"{self.prefix}_{name}", "", clears_vectors=False)

    @staticmethod
    def _finish(code: AArch64Code, signature: Signature) -> Function:
        code.function.signature = signature
        return code.finish()

    def _outer(self, field: _Prime, network: Network, first: int = 0, vectors: int = 1) -> _Loop:
        """From layer `first`, counted from 0. A turn moves on by so many `vectors`."""
        spacing, layers = self.n // HELD, slice(first, OUTER_LAYERS)
        shifts = range(0, spacing, vectors * self.width)
        return _Loop(field, network, shifts, range(0, self.n, spacing), layers)

    def _inner(self, field: _Prime, network: Network) -> _Loop:
        span, layers = HELD * self.width, slice(OUTER_LAYERS, None)
        return _Loop(field, network, range(0, self.n, span), range(0, span, self.width), layers)

    def _widening_pass(self, field: _Prime, out: Pointer, a: Pointer, bound: int) -> int:
        """The first root is so small that its product needs no reduction. The upper half comes out
        negated, in both operands, which their product does not show."""
        code, root = field.code, field.ntt.root(1)
        if abs(root) >> 15:
            raise PlanError(f"the square root of -1 must fit 16 bits; {root} does not")
        loop = self._outer(field, Network.FORWARD, first=1, vectors=2)
        with loop.turns("Widen, and layers 1 to 3", out) as vectors:
            inputs = [code(neon.LDR, a.at(2 * places[0])) for places in loop.layout]
            code.advance(a, VECTOR_BYTES)
            halves = (
                (neon.SMULL["4h"], neon.SADDW["4h"], neon.SSUBW["4h"]),
                (neon.SMULL2["8h"], neon.SADDW2["8h"], neon.SSUBW2["8h"]),
            )
            for half, (multiply, *combines) in enumerate(halves):
                products = [code(multiply, x, code.vector_constant(root)) for x in inputs[4:]]
                values = [
                    code(combine, product, low)
                    for combine in combines
                    for product, low in zip(products, inputs[:4], strict=True)
                ]
                for places, value in zip(loop.layout, values, strict=True):
                    vectors.take(places, value, bound * (1 + abs(root)))
                loop.layers()
                loop.store(out, half * VECTOR_BYTES)
        return vectors.bound

    def _first_pass(self, field: _Prime, part: Pointer, operand: Pointer, bound: int) -> int:
        code = field.code
        out, a = code.offset_copy(part, part.position), code.offset_copy(operand, 0)
        if self.has_words:
            return self._widening_pass(field, out, a, bound)
        loop = self._outer(field, Network.FORWARD)
        with loop.turns(f"Layers 1 to 3 modulo {field.modulus}", out, a):
            loop.load(a, bound)
            loop.layers()
            return loop.store(out)

    def _prepare_part(self, field: _Prime, out: Pointer, s: Pointer) -> int:
        bound = self._first_pass(field, out, s, self.plan.problem.secret_bound)
        loop = self._inner(field, Network.FORWARD)
        wraps = {
            places: loop.vectors.factor(places, lambda at: field.ntt.residue_root(at // self.width))
            for places in loop.layout
        }
        with loop.turns("The other layers, and z s", out, more=list(wraps.values())) as vectors:
            loop.load(out, bound)
            loop.layers()
            if not self.has_words:
                vectors.reduce(loop.layout)
            residues = dict(vectors.held)
            loop.store(out, self.image_bytes)
            for places, wrap in wraps.items():
                vectors.held[places] = field.multiply(residues[places], wrap)
            return loop.store(out)

    def prepare(self) -> Function:
        code = self._code("prepare")
        out, s = code.pointer_argument("out"), code.pointer_argument("s")
        fields = (_Prime(code, ntt) for ntt in self.plan.ntts)
        self.prepared_bound = max(self._prepare_part(field, out, s) for field in fields)
        signature = Signature(
            "Transforms s, and writes z s and then s.",
            writes("out", self.element, 2 * self.length, self.prepared_bound),
            reads("s", INT16, self.n, self.plan.problem.secret_bound),
        )
        return self._finish(code, signature)

    def forward(self) -> Function:
        code = self._code("forward")
        out, a = code.pointer_argument("out"), code.pointer_argument("a")
        for ntt in self.plan.ntts:
            field = _Prime(code, ntt)
            bound = self._first_pass(field, out, a, self.plan.operand_bound)
            headroom = field.limit - ntt.modulus // 2 - 1  # of a reduced sum of products
            products = self.plan.problem.terms * self.width
            limit = (headroom << field.lanes.bits) // (products * self.prepared_bound)
            loop = self._inner(field, Network.FORWARD)
            with loop.turns("The other layers", out):
                loop.load(out, bound)
                loop.layers(limit)
                self.image_bound = max(self.image_bound, loop.store(out))
        signature = Signature(
            "Transforms a.",
            writes("out", self.element, self.length, self.image_bound),
            reads("a", INT16, self.n, self.plan.operand_bound),
        )
        return self._finish(code, signature)

    def _products(self, field: _Prime, a: Pointer, s: Pointer, at: int, terms: int) -> Vector:
        code, lanes = field.code, field.lanes
        sums: list[Register] = []
        for term in range(terms):
            residue = code(neon.LDR, a.at(at + term * self.image_bytes))
            wrapped, plain = (
                code(neon.LDR, s.at(at + (2 * term + i) * self.image_bytes)) for i in (0, 1)
            )
            for power in range(self.width):
                start = (self.width - power) * lanes.size
                rotated = code(neon.EXT, wrapped, plain, start) if power else plain
                operands = rotated, Lane(residue, power)
                if sums:
                    code(neon.SMLAL[lanes.half_shape], sums[0], *operands)
                    code(neon.SMLAL2[lanes.shape], sums[1], *operands)
                else:
                    forms = neon.SMULL[lanes.half_shape], neon.SMULL2[lanes.shape]
                    sums = [code(form, *operands) for form in forms]
        total = terms * self.width * self.image_bound * self.prepared_bound
        bound = montgomery_bound(total, field.modulus, lanes.bits)
        return field.checked("a reduced sum of products", lanes.narrow(*sums), bound)

    def dot(self, terms: int, accumulates: bool = False) -> Function:
        name = "accumulate" if accumulates else f"dot{terms}"
        code = self._code(name)
        # `out` may be `a`, as each vector is read before it is written.
        out, a, s = pointers = [code.pointer_argument(each) for each in ("out", "a", "s")]
        step = VECTOR_BYTES * (2 if terms * self.width <= 8 else 1)
        bound = 0
        for ntt in self.plan.ntts:
            field = _Prime(code, ntt)
            with code.loop(f"Residues modulo {ntt.modulus}", self.part_bytes // step):
                for at in range(0, step, VECTOR_BYTES):
                    total = self._products(field, a, s, at, terms)
                    if accumulates:
                        old = Bounded(code(neon.LDR, out.at(at)), field.limit)
                        total = field.add(field.reduce(old), total)
                    code.put(neon.STR, total.lanes, out.at(at))
                for pointer in pointers:
                    code.advance(pointer, step)
            bound = max(bound, total.bound)
        self.sum_bound = max(self.sum_bound, bound)
        summary = "out += a s" if accumulates else f"out = the sum of {terms} products a s"
        result = partial(updates, after=bound) if accumulates else partial(writes, values=bound)
        signature = Signature(
            f"{summary}, over 2^{self.element.bits}. out may be a.",
            result("out", self.element, self.length),
            reads("a", self.element, terms * self.length, self.image_bound),
            reads("s", self.element, terms * 2 * self.length, self.prepared_bound),
        )
        return self._finish(code, signature)

    def inverse(self) -> Function:
        code = self._code("inverse")
        r, total = code.pointer_argument("r"), code.pointer_argument("sum")
        first_bound = 0
        for index, ntt in enumerate(self.plan.ntts):
            field = _Prime(code, ntt)
            loop = self._inner(field, Network.CYCLIC)
            with loop.turns(f"The first layers modulo {ntt.modulus}", total):
                loop.load(total, self.sum_bound)
                loop.layers()
                bound = loop.store(total)

            loop = self._outer(field, Network.CYCLIC)
            # It undoes the division of the base product. _exact_product wants it negated.
            scale = (-1 if self.has_words else 1) << field.lanes.bits
            twists = [loop.vectors.twist_of(places, scale) for places in loop.layout]
            part = code.offset_copy(total, index * self.part_bytes)
            first_part = code.offset_copy(total, 0) if index else None
            moving = [part, first_part] if first_part else [part]
            with loop.turns(
                "The last three layers, and the twist", *moving, more=twists
            ) as vectors:
                loop.load(part, bound)
                vectors.reduce(loop.layout[:1])  # all others are multiplied on their way
                loop.layers()
                if not self.has_words and not first_part:
                    vectors.twist(scale)
                    first_bound = loop.store(part)
                    continue
                for places, twist in zip(loop.layout, twists, strict=True):
                    value, at = vectors.held[places], 2 * places[0]
                    if first_part:
                        second = field.multiply(value, twist)
                        first = Bounded(code(neon.LDR, first_part.at(at)), first_bound)
                        code.put(neon.STR, self._combined(field, first, second), r.at(at))
                    else:
                        code.put(neon.STR_D, self._exact_product(field, value, twist), r.at(at))
                code.advance(r, 2 * self.width)
        sums = updates("sum", self.element, self.length, self.sum_bound)
        return self._finish(code, lifted_inverse(self.plan, sums))

    def _masked(self, code: AArch64Code, value: Register) -> Register:
        return code(neon.AND, value, code.vector_constant((1 << self.plan.problem.bits) - 1))

    def _exact_product(self, field: _Prime, a: Vector, negated: Factor) -> Register:
        """The low bits of a Barrett product need only low halves, and the modulus counts as 1."""
        code, bits, words = field.code, self.plan.problem.bits, field.lanes.words(negated)
        if field.modulus % (1 << bits) != 1:
            raise PlanError(f"the modulus must be 1 modulo 2^{bits}")
        bound = field.reducer.product_bound(a.bound, negated)
        require_exact(bound, self.plan.result_bound, field.modulus)
        quotient, plain = field.lanes.quotient(a.lanes, words[1]), words[0]
        assert isinstance(plain, Lane)
        result, low = (code(neon.XTN["4h"], each) for each in (quotient, a.lanes))
        code(neon.MLS["4h"], result, low, Lane(plain.register, 2 * plain.which))
        return self._masked(code, result)

    def _combined(self, field: _Prime, first: Vector, second: Vector) -> Register:
        """The Chinese remainder theorem. It overwrites `first`, which may not be reduced."""
        code, lanes, other = field.code, field.lanes, self.plan.ntts[0].modulus
        difference = field.checked(
            "a difference of residues",
            lanes.subtract(second.lanes, first.lanes),
            first.bound + second.bound,
        )
        digit = field.multiply(difference, field.factor(pow(other, -1, field.modulus)))
        reach = first.bound + other * digit.bound
        require_exact(reach, self.plan.result_bound, other * field.modulus)
        code(neon.MLA["8h"], first.lanes, digit.lanes, code.vector_constant(other))
        return self._masked(code, first.lanes)


def ntt_kernels(plan: NttPlan, prefix: str) -> list[Function]:
    kernels = _Multiplier(plan, prefix)
    return [
        kernels.prepare(),
        kernels.forward(),
        *(kernels.dot(terms) for terms in range(1, plan.problem.terms + 1)),
        kernels.dot(1, accumulates=True),
        kernels.inverse(),
    ]
