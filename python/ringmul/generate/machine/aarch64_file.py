"""AArch64 functions under AAPCS64, in a file that assembles for ELF and for Mach-O."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ringmul.generate.machine.aarch64_text import operand_text
from ringmul.generate.machine.builder import chunks
from ringmul.generate.machine.code import (
    Block,
    Function,
    Instruction,
    Iterations,
    Numbering,
    Table,
)
from ringmul.generate.machine.frame_pointer import FRAME_POINTER, with_alternative
from ringmul.generate.machine.object_formats import macros, notes
from ringmul.isa.forms import Bank

COUNTER = 16  # x16 counts a loop's iterations. x18 belongs to the platform.
CALLEE_SAVED = {Bank.CORE: range(19, 31), Bank.VECTOR: range(8, 16)}
LONGEST_LOOP = 0xFFFF
LARGEST_FRAME = 0xFFF0  # less than the guard below any stack
UNROLLED_WIPE = 256  # bytes

LINK_REGISTER = 30

BTI = "__ARM_FEATURE_BTI_DEFAULT"
# No kernel makes a call, so all suit a guarded control stack.
PROTECTIONS = {BTI: "1", "__ARM_FEATURE_PAC_DEFAULT": "2", "__ARM_FEATURE_GCS_DEFAULT": "4"}
RETURN_SIGNING = r"""
    .macro sign_return /* for a function that keeps x30 on the stack */
#ifdef __ARM_FEATURE_PAC_DEFAULT
    .if __ARM_FEATURE_PAC_DEFAULT & 2
    .cfi_b_key_frame
    .endif
    hint #(25 + (__ARM_FEATURE_PAC_DEFAULT & 2)) /* paciasp or pacibsp */
    .cfi_negate_ra_state
#endif
    .endm
    .macro check_return
#ifdef __ARM_FEATURE_PAC_DEFAULT
    hint #(29 + (__ARM_FEATURE_PAC_DEFAULT & 2)) /* autiasp or autibsp */
    .cfi_negate_ra_state
#endif
    .endm"""
RELOCATIONS = """
#ifdef __APPLE__
#define PAGE(name) name@PAGE
#define PAGE_OFFSET(name) name@PAGEOFF
#else
#define PAGE(name) name
#define PAGE_OFFSET(name) :lo12:name
#endif"""


def _moves(verb: str, saved: Sequence[Sequence[str]]) -> list[str]:
    return [
        f"{verb}{'rp'[len(names) - 1]} {', '.join(names)}, [sp, #{16 * k}]"
        for k, names in enumerate(saved)
    ]


def _unwind_saved(saved: Sequence[Sequence[str]]) -> list[str]:
    return [
        f".cfi_rel_offset {name}, {16 * k + 8 * half}"
        for k, names in enumerate(saved)
        for half, name in enumerate(names)
    ]


def _move_stack(mnemonic: str, size: int) -> list[str]:
    lines = []
    for part in filter(None, (size & ~0xFFF, size & 0xFFF)):
        growth = part if mnemonic == "sub" else -part
        lines += [f"{mnemonic} sp, sp, #{part}", f".cfi_adjust_cfa_offset {growth}"]
    return lines


def _unwind_by_counter(offset: int) -> str:
    """The caller's sp is sp + offset + 64 x16. Only a DWARF expression can say so."""
    define, register, literal, shift_left, plus = 0x0F, 0x70, 0x30, 0x24, 0x22
    signed_leb128 = offset & 0x7F | 0x80, offset >> 7 & 0x7F
    steps = register + 31, *signed_leb128, register + COUNTER, 0, literal + 6, shift_left, plus
    return f".cfi_escape {', '.join(map(hex, (define, len(steps), *steps)))}"


def _release_wiped(size: int, above: int) -> list[str]:
    """Stores zeros over the frame, under `above` bytes of saved registers. Whatever still holds a
    secret stays above sp."""
    turns = size // 64 if size > UNROLLED_WIPE else 0
    rest = size - 64 * turns
    loop = [
        *(f"mov x{COUNTER}, #{turns}", _unwind_by_counter(above + rest), "1:"),
        *(f"stp xzr, xzr, [sp, #{at}]" for at in range(0, 64, 16)),
        *("add sp, sp, #64", _unwind_by_counter(above + rest - 64)),
        *(f"sub x{COUNTER}, x{COUNTER}, #1", _unwind_by_counter(above + rest)),
        *(f"cbnz x{COUNTER}, 1b", f".cfi_def_cfa sp, {above + rest}"),
    ]
    stores = [f"stp xzr, xzr, [sp, #{at}]" for at in range(0, rest, 16)]
    return [*(loop if turns else []), *stores, *_move_stack("add", rest)]


class AArch64File:
    """The part of a `Target` that all AArch64 CPUs share."""

    def line(self, instruction: Instruction, numbers: Numbering, correction: int) -> str:
        return f"{instruction.form.mnemonic} {operand_text(instruction, numbers, correction)}"

    def branch(self, condition: str, label: str) -> str:
        return f"b.{condition} {label}"

    def loop(
        self, block: Block, count: int, numbers: Numbering, body: Sequence[str]
    ) -> Sequence[str]:
        if count > LONGEST_LOOP:
            raise ValueError(f"a loop has at most {LONGEST_LOOP} iterations")
        at_run_time = block.count.register if isinstance(block.count, Iterations) else None
        counter = f"x{numbers[at_run_time] if at_run_time else COUNTER}"
        start = f"cbz {counter}, 2f" if at_run_time else f"mov {counter}, #{count}"
        end = [f"sub {counter}, {counter}, #1", f"cbnz {counter}, 1b", *["2:"] * bool(at_run_time)]
        return [start, "1:", *body, *end]

    def function(self, function: Function, numbers: Numbering, body: Sequence[str]) -> list[str]:
        used = {bank: {n for r, n in numbers.items() if r.bank is bank} for bank in CALLEE_SAVED}
        saved = [
            pair
            for bank, letter in ((Bank.CORE, "x"), (Bank.VECTOR, "d"))
            for pair in chunks([f"{letter}{n}" for n in CALLEE_SAVED[bank] if n in used[bank]], 2)
        ]
        frame = -(-function.frame_bytes // 16) * 16
        if frame > LARGEST_FRAME:
            raise ValueError(f"{function.name} needs more than {LARGEST_FRAME} bytes of stack")
        # Restoring d8 to d15 clears their high halves.
        volatile = sorted(used[Bank.VECTOR] - set(CALLEE_SAVED[Bank.VECTOR]))
        signs, above = LINK_REGISTER in used[Bank.CORE], 16 * len(saved)
        return [
            f"begin_function {function.name}",
            *(["sign_return"] if signs else []),
            *_move_stack("sub", above),
            *_moves("st", saved),
            *_unwind_saved(saved),
            *_move_stack("sub", frame),
            *(with_alternative(body) if FRAME_POINTER in used[Bank.CORE] else body),
            *(f"movi v{n}.2d, #0" for n in volatile if function.clears_vectors),
            *(_release_wiped(frame, above) if function.wipes_frame else _move_stack("add", frame)),
            *_moves("ld", saved),
            *(f".cfi_restore {name}" for names in saved for name in names),
            *_move_stack("add", above),
            *(["check_return"] if signs else []),
            "ret",
            f"end_function {function.name}",
        ]

    def table(self, table: Table, rows: Iterator[str]) -> list[str]:
        return [f"begin_table {table.name}", *rows, f"end_symbol {table.name}"]

    def file_ends(self, functions: Sequence[Function]) -> tuple[list[str], list[str]]:
        forms = (one.form for f in functions for block in f.blocks for one in block.instructions)
        extensions = sorted({form.extension for form in forms} - {""})
        architecture = ["", f"    .arch {'+'.join(['armv8.2-a', *extensions])}"] * bool(extensions)
        head = [RELOCATIONS, macros(4, BTI, "hint #34 /* bti c */", RETURN_SIGNING), *architecture]
        return head, [notes(0xC0000000, PROTECTIONS)]
