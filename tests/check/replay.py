"""Runs a contract on QEMU with actual operands, and says which of its claims fail there."""

import random

import numpy as np

from check.emulator import Address, Emulator
from ringmul.check.program import Program, View

JUNK = 0xA5A5


def uniform(rng, operand, length):
    return [rng.randint(*operand.range) for _ in range(length)]


def corners(rng, operand, length):
    return [rng.choice(operand.range) for _ in range(length)]


def aligned(rng, operand, length):
    """The largest coefficient that a product can have."""
    return [max(operand.range, key=abs)] * length


class Replay(Program):
    def __init__(self, emulator, kernels, draw, seed):
        self.emulator, self.kernels = emulator, kernels
        self.draw, self.rng = draw, random.Random(seed)
        self.addresses, self.operands, self.claims = [], {}, []

    def has(self, name):
        return name in self.kernels

    def work_modulo(self, *primes):
        pass

    def find_moduli(self, transforms):
        pass

    def _address(self, view):
        return Address(self.addresses[view.array] + 2 * view.start)

    def array(self, name, size):
        self.addresses.append(self.emulator.buffer("H", [JUNK] * (size // 2)))
        return View(name, len(self.addresses) - 1, 0, size // 2)

    def fill(self, view, operand):
        if operand.sum_of_bounds:  # a quarter each, for the longest sum
            operand = operand._replace(range=operand.range.up_to(operand.sum_of_bounds // 4))
        code, halfwords = ("I", 2) if operand.bits == 32 else ("H", 1)
        values = self.draw(self.rng, operand, view.length // halfwords)
        self.operands[view.array] = np.repeat(values, halfwords)  # a row for each halfword
        held = self.emulator.buffer(code, [value % (1 << operand.bits) for value in values])
        self.emulator.call("copy", self._address(view), held, 2 * view.length)

    def copy(self, to, source):
        self.emulator.call("copy", self._address(to), self._address(source), 2 * source.length)

    def call(self, name, *arguments):
        self.emulator.call(
            name, *(self._address(a) if isinstance(a, View) else a for a in arguments)
        )

    def _values(self, view):
        return np.array(self.operands[view.array][view.places])[:, None]

    def expect(self, view, wanted, modulus, within):
        self.claims.append((self.clone(view.name, view), wanted, modulus, within))

    def expect_low_bits(self, view, wanted, bits, bound):
        self.expect(view, wanted, 1 << bits, (0, (1 << bits) - 1))

    def failures(self):
        self.emulator.run()
        assert self.claims
        for view, wanted, modulus, (low, high) in self.claims:
            code, halfwords = ("h", 1) if -(1 << 15) <= low <= high < 1 << 15 else ("i", 2)
            found = np.array(
                self.emulator.read(code, self._address(view), view.length // halfwords)
            )
            wrong = (found - wanted(self._values, modulus)[:, 0]) % modulus
            if wrong.any() or found.min() < low or found.max() > high:
                yield view.name


def failures(kernel_set, path, kernels, draws=(uniform, corners, aligned)):
    """Return the names of the results that are wrong on QEMU."""
    names = []
    for seed, draw in enumerate(draws):
        replay = Replay(Emulator(path, kernel_set.backend), kernels, draw, seed)
        kernel_set.contract(replay)
        names += replay.failures()
    return names
