"""Builds the Cortex-M4 program and the recorder, and calls the one through the other."""

from __future__ import annotations

import ctypes
import functools
import os
import platform
import shlex
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ringmul.cpu.trace import Instruction
from ringmul.lab import elf
from ringmul.lab.build import Variant, build
from ringmul.lab.schemes import Saber
from ringmul.lab.seal import is_intact, seal
from ringmul.lab.sources import cache_directory, fingerprint
from ringmul.lab.tools import LabError, run

HERE = Path(__file__).parent
RAM = 0x20000000
STACK_TOP = RAM + 32 * 1024
MOST_STEPS = 5_000_000
REGISTER, LOAD, STORE = range(3)
EVENT = np.dtype([("where", "u4"), ("kind", "u1"), ("size", "u1"), ("turns", "u1"), ("", "u1")])

Bytes = NDArray[np.uint8]
Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Firmware:
    flash: bytes
    functions: dict[str, int]
    instructions: Sequence[Instruction]  # by address


@functools.cache
def firmware(variant: Variant, scheme: Saber, *extra_sources: Path) -> Firmware:
    """Link the harness to the library as users get it."""
    library = build(variant)
    names = (
        f"-DSET(name)=ringmul_{scheme.name}_##name",
        f"-DSET_PARAMETER(name)=RINGMUL_{scheme.name.upper()}_##name",
    )
    layout = "-nostartfiles", "-Wl,-Ttext=0x100,-e0,-z,noexecstack"
    with tempfile.TemporaryDirectory(prefix="ringmul-") as scratch, library.lock():
        path = Path(scratch) / "harness.elf"
        inputs = HERE / "harness.c", *extra_sources, library.archive
        run(library.compiler, *library.flags, *names, *layout, "-o", path, *inputs)
        file, instructions = elf.load(path), elf.disassemble(library.cpu, path)
    flash = b""
    for section in filter(None, map(file.get_section_by_name, (".text", ".rodata"))):
        flash = flash.ljust(section["sh_addr"], b"\0") + section.data()
    return Firmware(flash, elf.functions(file), instructions)


@functools.cache
def _recorder() -> ctypes.CDLL:
    package = metadata.distribution("unicorn")
    home, source = Path(str(package.locate_file("unicorn"))), HERE / "recorder.c"
    engine = next((home / "lib").glob("libunicorn*.[sd][oy]*"), None)
    if engine is None:
        raise LabError(f"{home} holds no Unicorn library: install its wheel from PyPI")
    key = fingerprint(source.read_bytes(), str(engine), package.version)
    target = cache_directory() / f"recorder-{key}.so"
    if not is_intact(target.with_suffix(".seal"), [target]):
        target.parent.mkdir(parents=True, exist_ok=True)
        compiler, *flags = shlex.split(os.environ.get("CC") or "cc")
        flags += ["-O2", "-shared", "-fPIC", f"-I{home / 'include'}", f"-Wl,-rpath,{engine.parent}"]
        flags += ["-mpopcnt"] * (platform.machine() == "x86_64")
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch) / target.name
            run(compiler, *flags, "-o", draft, source, engine)
            draft.replace(target)
        seal(target.with_suffix(".seal"), [target])
    library = ctypes.CDLL(str(target))
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    library.recorder_open.argtypes = ctypes.c_char_p, size, pointer, pointer
    library.recorder_open.restype = pointer
    library.recorder_run.argtypes = pointer, pointer, pointer, size, pointer
    library.recorder_run.restype = ctypes.c_char_p
    library.recorder_close.argtypes = (pointer,)
    return library


def _structure(*fields: int | Array) -> Array:
    """A C structure of sizes and pointers."""
    return np.array([one if isinstance(one, int) else one.ctypes.data for one in fields], np.uintp)


class Survey(NamedTuple):
    """What one run did."""

    path: Array  # the address of each step
    changed: Array  # the registers that each changed, as bits
    accesses: Array  # of EVENT
    access_steps: Array


class Playback(NamedTuple):
    """What a recording reads: the path, the number of events at each step, and the events."""

    path: Array
    counts: Array
    events: Array


@dataclass(frozen=True)
class Routine:
    """`int function(input, start, end)`. Its last `random_bytes` of input are from start to end."""

    firmware: Firmware
    function: str
    random_bytes: int

    def run(self, inputs: Bytes) -> None:
        """Make a call for each row, which is replaced by what the call leaves there."""
        with Emulator(self) as emulator:
            emulator.run(inputs)

    def survey(self, row: Bytes) -> Survey:
        found = Survey(*(np.empty(MOST_STEPS, kind) for kind in ("u4", "u8", EVENT, "u4")))
        state = _structure(MOST_STEPS, 0, 0, *found)
        with Emulator(self, survey=state) as emulator:
            emulator.run(row[np.newaxis].copy())
        steps, accesses = state[1:3]
        lengths = steps, steps, accesses, accesses
        return Survey(*(one[:length].copy() for one, length in zip(found, lengths, strict=True)))


class Emulator:
    """One Unicorn engine. Several may run at once, as `run` releases Python's lock."""

    def __init__(
        self, routine: Routine, playback: Playback | None = None, survey: Array | None = None
    ) -> None:
        self.routine, self._lowest = routine, RAM
        self._script = None
        if playback:
            self._script = _structure(len(playback.path), *playback)
            stored = playback.events["where"][playback.events["kind"] == STORE]
            self._lowest = int(stored.min(initial=STACK_TOP))
        flash = routine.firmware.flash
        modes = (None if one is None else one.ctypes.data for one in (survey, self._script))
        self._handle = _recorder().recorder_open(flash, len(flash), *modes)
        if not self._handle:
            raise LabError("Unicorn could not start a Cortex-M4")

    def __enter__(self) -> Emulator:
        return self

    def __exit__(self, *exception: object) -> None:
        _recorder().recorder_close(self._handle)

    def run(self, inputs: Bytes, samples: Array | None = None) -> None:
        count, length = inputs.shape
        end, name = STACK_TOP + length, self.routine.function
        arguments = STACK_TOP, end - self.routine.random_bytes, end, 0
        address = self.routine.firmware.functions[name]
        call = np.array([address, STACK_TOP, self._lowest, length, *arguments], np.uint32)
        out = None if samples is None else samples.ctypes.data
        failure = _recorder().recorder_run(
            self._handle, call.ctypes.data, inputs.ctypes.data, count, out
        )
        if failure:
            raise LabError(f"{name} cannot be recorded: {failure.decode()}")
