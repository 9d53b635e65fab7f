"""Clearing memory, and the vector registers that a caller does not get back."""

from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import ByteCount, Function, Register
from ringmul.isa.forms import Bank
from ringmul.isa.helium import VECTOR_BYTES, VMOV_IMMEDIATE, vstr

CALLER_SAVED_VECTORS = 4


def wipe(name: str) -> Function:
    code = Code(name, f"{name}(void *memory, size_t length)\nAlso clears q0 to q3.")
    memory, length = code.pointer_argument("memory"), code.argument()
    zeros = [Register(Bank.VECTOR, number) for number in range(CALLER_SAVED_VECTORS)]
    for zero in zeros:
        code.put(VMOV_IMMEDIATE["i32"], zero, 0)
    with code.loop("16 bytes", ByteCount(length)):
        code(vstr(8, 8), zeros[0], memory.at(step=VECTOR_BYTES))
    return code.finish()
