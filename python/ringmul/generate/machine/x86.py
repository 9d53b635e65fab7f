"""x86-64 under the System V convention, for ELF and Mach-O. Code stays in the order written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ringmul.generate.machine.allocate import Supply
from ringmul.generate.machine.builder import Code
from ringmul.generate.machine.code import (
    Address,
    Block,
    Function,
    Instruction,
    Numbering,
    Operand,
    Pointer,
    Register,
    Relocation,
    Table,
)
from ringmul.generate.machine.dependencies import Edge
from ringmul.generate.machine.object_formats import macros, notes
from ringmul.generate.machine.target import Timer
from ringmul.isa import x86
from ringmul.isa.forms import Bank

COUNTER = x86.CORE_NAMES.index("r11")
CALLEE_SAVED = range(x86.CORE_NAMES.index("rbx"), x86.SP)
ALIGNMENT = 32


class X86Code(Code):
    def table(self, name: str, values: Iterable[int], element_bytes: int = 4) -> Pointer:
        symbol = f"{self.function.name}_{name}"
        self.function.tables.append(Table(symbol, element_bytes, tuple(values)))
        return Pointer(self(x86.LEA, Relocation("rip", symbol)), symbol)

    def frame_buffer(self, name: str, size: int) -> Pointer:
        """Reserve an aligned array on the stack, and point to it. The lowering wipes it."""
        stack = Pointer(Register(Bank.CORE, x86.SP), "frame")
        register = self(x86.LEA, stack.at(self.function.frame_bytes + ALIGNMENT - 1))
        self.put(x86.AND, register, -ALIGNMENT)
        self.function.frame_bytes += size + ALIGNMENT
        return Pointer(register, name)

    def advance(self, pointer: Pointer, step: int) -> None:
        operands = pointer.register, step
        self._block.instructions.append(Instruction(x86.ADD, operands, (pointer, step)))
        pointer.position += step


class _Field:
    def __init__(self, operand: Operand, numbers: Numbering, correction: int) -> None:
        self.operand, self.numbers, self.correction = operand, numbers, correction

    def __format__(self, size: str) -> str:
        match operand := self.operand:
            case Register(bank=Bank.CORE):
                return f"%{x86.CORE_NAMES[self.numbers[operand]]}"
            case Register():
                return f"%{'x' if size == '16' else 'y'}mm{self.numbers[operand]}"
            case Address(base=base, offset=offset, step=0, index=None):
                return f"{offset + self.correction}(%{x86.CORE_NAMES[self.numbers[base]]})"
            case Relocation(part, symbol):
                return f"{symbol}(%{part})"
            case int():
                return f"${operand}"
        raise ValueError(f"x86-64 has no operand like {operand!r}")


class X86:
    branch_cycles = 0

    def supply(self, function: Function) -> Supply:
        return {Bank.CORE: [n for n in range(x86.SP) if n != COUNTER], Bank.VECTOR: range(16)}

    def timer(self, block: Block, edges: Sequence[Edge]) -> tuple[Timer, int]:
        """These cores look hundreds of instructions ahead, so every order counts as the best."""
        return lambda order: 0, 0

    def loop(
        self, block: Block, count: int, numbers: Numbering, body: Sequence[str]
    ) -> Sequence[str]:
        counter = f"%{x86.CORE_NAMES[COUNTER]}"
        return [f"mov ${count}, {counter}", ".p2align 5", "1:", *body, f"dec {counter}", "jnz 1b"]

    def line(self, instruction: Instruction, numbers: Numbering, correction: int) -> str:
        fields = (_Field(operand, numbers, correction) for operand in instruction.operands)
        return f"{instruction.form.mnemonic} {(instruction.form.syntax or '').format(*fields)}"

    def branch(self, condition: str, label: str) -> str:
        return f"j{condition} {label}"

    def function(self, function: Function, numbers: Numbering, body: Sequence[str]) -> list[str]:
        used = {n for register, n in numbers.items() if register.bank is Bank.CORE}
        saved = [x86.CORE_NAMES[n] for n in CALLEE_SAVED if n in used]
        head, tail = [], list[str]()
        for name in saved:
            head += [f"push %{name}", ".cfi_adjust_cfa_offset 8", f".cfi_rel_offset %{name}, 0"]
            tail[:0] = [f"pop %{name}", ".cfi_adjust_cfa_offset -8", f".cfi_restore %{name}"]
        return [
            f"begin_function {function.name}",
            *head,
            f"sub ${function.frame_bytes}, %rsp",
            f".cfi_adjust_cfa_offset {function.frame_bytes}",
            *body,
            *["vzeroall"] * function.clears_vectors,
            f"add ${function.frame_bytes}, %rsp",
            f".cfi_adjust_cfa_offset -{function.frame_bytes}",
            *tail,
            "ret",
            f"end_function {function.name}",
        ]

    def table(self, table: Table, rows: Iterator[str]) -> list[str]:
        return [f"begin_table {table.name}", *rows, f"end_symbol {table.name}"]

    def file_ends(self, functions: Sequence[Function]) -> tuple[list[str], list[str]]:
        return [macros(5, "__CET__", "endbr64")], [notes(0xC0000002, {"__CET__": "__CET__"})]
