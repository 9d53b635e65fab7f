"""The file of schedules beside a recipe.

    format 2
    kernel ringmul_demo_double: 139 cycles
      four words | 0c1f5e5a77d2 | 2 0+ 1

A block's line gives its name, the digest of its dataflow, and its instructions by their lasting
numbers; + marks those of the next iteration. A block is left out if an earlier line serves it.
Format 1 has no heading, and its lines give a digest and numbers of the block as it was written.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ringmul.generate.machine.schedule import Schedule

HEADING = "format 2"
_ORDER = r"((?: +[0-9]{1,9}\+?)+)"
_KERNEL = re.compile(r"kernel (\w+): ([0-9]{1,18}) cycles")
_BLOCK = re.compile(rf"(.+) \| ([0-9a-f]+) \|{_ORDER}")
_FORMAT_1 = re.compile(rf"(\S+){_ORDER}")


class Entry(NamedTuple):
    kernel: str
    block: str
    digest: str
    schedule: Schedule


def renumbered(schedule: Schedule, numbers: Sequence[int]) -> Schedule:
    order, early = schedule
    return Schedule(tuple(numbers[n] for n in order), frozenset(numbers[n] for n in early))


def _schedule(text: str) -> Schedule:
    words = text.split()
    early = frozenset(int(word[:-1]) for word in words if word.endswith("+"))
    return Schedule(tuple(int(word.rstrip("+")) for word in words), early)


def _order_text(schedule: Schedule) -> str:
    return " ".join(f"{n}+" if n in schedule.early else str(n) for n in schedule.order)


@dataclass
class Stored:
    cycles: dict[str, int] = field(default_factory=dict)  # by kernel
    entries: list[Entry] = field(default_factory=list)
    by_shape: dict[str, Schedule] = field(default_factory=dict)  # all that format 1 holds

    @classmethod
    def parse(cls, text: str) -> Stored:
        lines = [(k, line.strip()) for k, line in enumerate(text.splitlines(), 1) if line.strip()]
        stored, kernel = cls(), ""
        headed = bool(lines) and lines[0][1].startswith("format")
        if headed and lines.pop(0)[1] != HEADING:
            raise ValueError(f"this version reads stored schedules up to `{HEADING}`")
        for number, line in lines:
            if headed and (found := _KERNEL.fullmatch(line)):
                kernel = found[1]
                stored.cycles[kernel] = int(found[2])
            elif kernel and (found := _BLOCK.fullmatch(line)):
                stored.entries.append(Entry(kernel, found[1], found[2], _schedule(found[3])))
            elif not headed and (found := _FORMAT_1.fullmatch(line)):
                stored.by_shape[found[1]] = _schedule(found[2])
            else:
                raise ValueError(f"line {number} of the stored schedules is not a schedule")
        return stored

    def text(self) -> str:
        lines = [HEADING]
        for kernel, cycles in self.cycles.items():
            lines.append(f"kernel {kernel}: {cycles} cycles")
            lines += [
                f"  {entry.block} | {entry.digest} | {_order_text(entry.schedule)}"
                for entry in self.entries
                if entry.kernel == kernel
            ]
        return "\n".join(lines) + "\n"

    def candidates(self, kernel: str, block: str, digest: str) -> Iterable[Schedule]:
        """The schedules of this dataflow, the block's own first."""
        alike = [entry for entry in self.entries if entry.digest == digest]
        alike.sort(key=lambda entry: (entry.kernel, entry.block) != (kernel, block))
        return [entry.schedule for entry in alike]

    def add(self, entry: Entry) -> None:
        first = next(iter(self.candidates(entry.kernel, entry.block, entry.digest)), None)
        if first != entry.schedule:
            self.entries.append(entry)
