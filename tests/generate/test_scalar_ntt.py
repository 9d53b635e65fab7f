"""The scalar NTT on a machine that is not Thumb: 30 registers, and RV32's kind of instructions."""

import operator
import random
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from ringmul.algebra.ntt import Ntt, centred, smallest_psi
from ringmul.generate.kernels import mldsa
from ringmul.generate.kernels.bounds import WORD_LIMIT, RangeError
from ringmul.generate.kernels.reducers import Barrett, Quotient
from ringmul.generate.kernels.scalar_lanes import ScalarLanes
from ringmul.generate.kernels.scalar_ntt import Transforms
from ringmul.generate.machine.code import Function, Pointer, Register
from ringmul.isa.forms import Bank


class Machine:
    """It records each instruction as a Python function, so that `run` can execute them."""

    registers = 30

    def __init__(self, name):
        self.function, self.steps, self.pointers = Function(name, ""), [], []
        self.values, self.memory = {}, {}
        self.frame = self._pointer("frame")

    def __call__(self, operation, *sources, into=None):
        result = into or Register(Bank.CORE)

        def step():
            self.values[result] = centred(operation(*map(self.values.get, sources)), 1 << 32)

        self.steps.append(step)
        return result

    def _pointer(self, buffer):
        self.memory.setdefault(buffer, {})
        self.pointers.append(Pointer(self.literal(0), buffer))
        return self.pointers[-1]

    pointer_argument = _pointer

    def literal(self, value):
        return self(lambda: value)

    constant = literal

    def table(self, name, values):
        name += str(len(self.memory))
        self.memory[name] = {4 * k: value for k, value in enumerate(values)}
        return self._pointer(name)

    def frame_slot(self):
        self.function.frame_bytes += 4
        return self.frame.at(self.function.frame_bytes)

    def load_word(self, address):
        words = self.memory[address.pointer.buffer]
        return self(lambda base: words[base + address.offset], address.base)

    def store_word(self, word, address):
        words = self.memory[address.pointer.buffer]
        self(lambda base, x: words.update({base + address.offset: x}) or 0, address.base, word)

    def advance(self, pointer, step):
        self(lambda base: base + step, pointer.register, into=pointer.register)
        pointer.position += step

    def seek(self, pointer, position):
        self.advance(pointer, position - pointer.position)

    @contextmanager
    def outer_walk(self, pointer, step, count, *_):
        first, starts = len(self.steps), {one: one.position for one in self.pointers}
        yield
        self.seek(pointer, starts[pointer] + step)
        self.steps += self.steps[first:] * (count - 1)
        for one, start in starts.items():
            one.position += (count - 1) * (one.position - start)

    def walk(self, title, pointer, step, count):
        return self.outer_walk(pointer, step, count)

    def section(self):
        pass

    def finish(self):
        return SimpleNamespace(run=self.run)

    def run(self, buffer, words):
        self.memory[buffer].update({4 * k: word for k, word in enumerate(words)})
        for step in self.steps:
            step()
        return list(self.memory[buffer].values())


class Words(ScalarLanes):
    own_registers = 3
    load_small = load_centred = store_low_bits = None  # these transforms are in place

    def __init__(self, name, modulus):
        self.code, self.twiddles = Machine(name), {}
        self.reducer = Barrett(modulus, 32, 32, Quotient.TRUNCATED)

    @classmethod
    def start(cls, name, modulus):
        return cls(name, modulus)

    def load(self, address):
        return self.code.load_word(address)

    def store(self, value, address):
        self.code.store_word(value, address)

    def add(self, a, b):
        return self.code(operator.add, a, b)

    def subtract(self, a, b):
        return self.code(operator.sub, a, b)

    def add_product(self, total, a, b, sign):
        return (self.add if sign > 0 else self.subtract)(total, self.code(operator.mul, a, b))

    def reflected(self, a, total):
        return self.subtract(self.add(a, a), total)

    def multiply(self, a, factor):
        plain, scaled = self.words(factor).fetch_all(2)
        quotient = self.code(lambda x, y: (x * y) >> 32, a, scaled)
        product = self.code(operator.mul, a, plain)
        return self.add_product(product, quotient, self.code.constant(factor.modulus), -1)


def remainders(ntt, a):
    """By the definition: a modulo each x^m - z."""
    m, q = ntt.residue_length, ntt.modulus
    roots = map(ntt.residue_root, range(ntt.residues))
    powers = ([pow(z, j, q) for j in range(ntt.residues)] for z in roots)
    return [sum(map(operator.mul, a[k::m], row)) % q for row in powers for k in range(m)]


@pytest.mark.parametrize(
    ("ntt", "bound", "forward_merges", "inverse_merges"),
    [
        (mldsa.NTT, mldsa.Q - 1, (), ()),
        (mldsa.NTT, 1 << 30, (4, 4), (3, 4, 1)),  # sixteen values at once, and reductions
        (Ntt(64, 7681, 5, smallest_psi(7681, 5)), 4, (2, 3), (2, 3)),
    ],
)
def test_transforms_need_no_thumb(ntt, bound, forward_merges, inverse_merges):
    transforms = Transforms(
        ntt, Words, forward_merges=forward_merges, inverse_merges=inverse_merges
    )
    a, q = random.Random(0).choices((-bound, bound, 1, bound // 3), k=ntt.n), ntt.modulus
    forward, image_bound = transforms.forward_in_place("forward", bound)
    image = forward.run("a", a)
    assert [value % q for value in image] == remainders(ntt, a)
    assert max(map(abs, image)) <= image_bound
    inverse, result_bound = transforms.inverse("inverse", image_bound, 5, None)
    result = inverse.run("sum", image)
    assert [value % q for value in result] == [5 * value % q for value in a]
    assert max(map(abs, result)) <= result_bound


def test_an_input_that_leaves_no_room_is_refused():
    with pytest.raises(RangeError, match="a sum modulo 8380417"):
        Transforms(mldsa.NTT, Words).forward_in_place("forward", WORD_LIMIT)
