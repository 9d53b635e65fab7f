"""The words in which contracts are written."""

from collections.abc import Callable
from typing import NamedTuple


class Buffer(NamedTuple):
    size: int  # bytes
    alignment: int
    writable: bool
    public: bool = False  # addresses may be made of its bytes


class Part(NamedTuple):
    """A pointer into the buffer of an earlier argument, counted from 0."""

    argument: int
    offset: int


SECRET = None
# As an argument, every length that a register holds; as the size of a buffer, that length.
ANY_LENGTH = -1
Argument = Buffer | Part | int | None  # an int is public


def reads(size: int, alignment: int = 16) -> Buffer:
    return Buffer(size, alignment, False)


def writes(size: int, alignment: int = 16) -> Buffer:
    return Buffer(size, alignment, True)


def reads_bytes(size: int) -> Buffer:
    return reads(size, alignment=1)


def public_bytes(size: int) -> Buffer:
    return reads_bytes(size)._replace(public=True)


def writes_bytes(size: int) -> Buffer:
    return writes(size, alignment=1)


POLY_BYTES = 512  # 256 halfwords
POLY, NEW_POLY = reads(POLY_BYTES), writes(POLY_BYTES)

# By a pattern for the name after ringmul_. The function takes the pattern's groups, as numbers
# where they are, and gives the arguments: one tuple, or a list of them for several cases.
Arguments = tuple[Argument, ...]
Contracts = dict[str, Callable[..., Arguments | list[Arguments]]]
