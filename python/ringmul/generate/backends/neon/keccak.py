"""Keccak-f[1600] on AArch64: one state in core registers, two in vectors, or all three at once."""

from __future__ import annotations

from collections.abc import Callable

from ringmul.algebra.keccak import LANES, ROUND_CONSTANTS, ROUNDS
from ringmul.generate.backends.neon.keccak_scalar import ScalarState
from ringmul.generate.backends.neon.keccak_vector import VectorState
from ringmul.generate.machine.aarch64_builder import AArch64Code
from ringmul.generate.machine.code import Function, Iterations, Pointer, Register
from ringmul.generate.machine.frame_pointer import FRAME_POINTER
from ringmul.isa import neon
from ringmul.isa.aarch64 import LDR, STR
from ringmul.isa.forms import Bank

BATCH_LANE_BYTES = 32


def _new_code(name: str, parameters: str, sha3: bool = False) -> AArch64Code:
    note = "\nNeeds the SHA-3 instructions." * sha3
    return AArch64Code(name, f"{name}({parameters}){note}")


class _CrowdedFrame:
    """The scalar state leaves only x29, for the counter. Both pointers wait on the stack."""

    def __init__(self, code: AArch64Code, state: Pointer) -> None:
        self.code = code
        self.state, self.table = code.frame_slot(8), code.frame_slot(8)
        code.put(STR, state.register, self.state)
        backwards = code.table("constants", [0, *reversed(ROUND_CONSTANTS)], 8)
        code.put(STR, backwards.register, self.table)
        self.counter = code.literal(ROUNDS, Register(Bank.CORE, FRAME_POINTER))
        code.section()

    def load_constant(self, into: Register) -> None:
        self.code.put(LDR, into, self.table)
        self.code.put(LDR, into, Pointer(into, "constants").indexed(self.counter, (0,), 3))

    def rounds(self, one: Callable[[], None], scratch: Register) -> Pointer:
        """Repeat one round, and point to the state again."""
        with self.code.loop("round", Iterations(self.counter)):
            one()
        self.code.put(LDR, scratch, self.state)
        return Pointer(scratch, "state")


def single(name: str) -> Function:
    code = _new_code(name, "uint64_t state[25]")
    before = code.pointer_argument("state")
    frame, state = _CrowdedFrame(code, before), ScalarState(code, shifter_share=0.5)
    state.load(lambda index: before.at(8 * index))
    after = frame.rounds(lambda: state.round(frame.load_constant), state.scratch[0])
    state.store(lambda index: after.at(8 * index))
    return code.finish()


def pair(name: str, sha3: bool) -> Function:
    """The two may be the same state."""
    code = _new_code(name, "uint64_t first[25], uint64_t second[25]", sha3)
    halves = code.pointer_argument("first"), code.pointer_argument("second")
    states, zips = VectorState(code, sha3), (neon.ZIP1["2d"], neon.ZIP2["2d"])
    constants = code.table("constants", ROUND_CONSTANTS, 8)
    for index in range(0, LANES, 2):
        form = neon.LDR if index + 1 < LANES else neon.LDR_D
        lanes = [code(form, half.at(8 * index)) for half in halves]
        for home, zip_form in zip(states.homes[index:], zips, strict=False):
            code.put(zip_form, home, *lanes)
    with code.loop("round", ROUNDS, pipelined=False):
        states.round(constants.at(step=8))
    for index in range(0, LANES, 2):
        form = neon.STR if index + 1 < LANES else neon.STR_D
        lanes = [states.homes[index], states.homes[min(index + 1, LANES - 1)]]
        for half, zip_form in zip(halves, zips, strict=True):
            code.put(form, code(zip_form, *lanes), half.at(8 * index))
    return code.finish()


def batch(name: str, sha3: bool) -> Function:
    """States 0 and 1 are in vectors, and state 2 in core registers."""
    code = _new_code(name, "uint64_t lanes[25][4]", sha3)
    before = code.pointer_argument("state")
    constant = code.frame_slot(8)  # first, as LD1R has no offset
    frame = _CrowdedFrame(code, before)
    scalar, vectors = ScalarState(code, shifter_share=0), VectorState(code, sha3)

    def share_constant(into: Register) -> None:
        frame.load_constant(into)
        code.put(STR, into, constant)

    def both() -> None:
        """The vectors read the constant last of all, long after it is stored."""
        code.interleave(lambda: scalar.round(share_constant), lambda: vectors.round(constant))

    scalar.load(lambda index: before.at(BATCH_LANE_BYTES * index + 16))
    for index, home in enumerate(vectors.homes):
        code.put(neon.LDR, home, before.at(BATCH_LANE_BYTES * index))
    after = frame.rounds(both, scalar.scratch[0])
    for index, home in enumerate(vectors.homes):
        code.put(neon.STR, home, after.at(BATCH_LANE_BYTES * index))
    scalar.store(lambda index: after.at(BATCH_LANE_BYTES * index + 16))
    return code.finish()
