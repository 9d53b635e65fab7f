"""One level of a four-way split, column by column, for arrays of halfwords or words."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ringmul.algebra.striding import WAYS, Split
from ringmul.generate.backends.armv7m.word_lanes import WordLanes
from ringmul.generate.machine.code import Register
from ringmul.isa.thumb import SUB

Loader = Callable[[int], Register]
Storer = Callable[[int, Register], None]


def evaluate_column(lanes: WordLanes, split: Split, load: Loader, store: Storer) -> None:
    """`load` takes the index of a coefficient, and `store` that of a point."""
    for point, value in split.evaluate(lanes, [load(k) for k in range(WAYS)]):
        store(point, value)


def interpolate_column(
    lanes: WordLanes, split: Split, load: Loader, carried: Sequence[Register] | None
) -> tuple[list[Register], list[Register]]:
    """Return this column's coefficients, and the three terms that belong to the next."""
    c = split.interpolate(lanes, load)
    low = [lanes.add(c[k], term) for k, term in enumerate(carried or ())]
    return low + c[len(low) : WAYS], c[WAYS:]


def wrap_around(lanes: WordLanes, carried: Sequence[Register], load: Loader, store: Storer) -> None:
    """What the last column carries out is subtracted from the first."""
    for k, term in enumerate(carried):
        store(k, lanes.code(SUB, load(k), term))
