"""Turns the tokens of one file into integers, and refuses those that have two readings."""

import re
import warnings
from dataclasses import dataclass
from decimal import Decimal

from ringmul.errors import InputError, InputWarning

MOST_DIGITS = 100
WORD_DIGITS = (2, 4, 8, 16)  # of the integer types, in hex

_SUFFIX = r"(?:[uU]?[lL]{0,2}|[lL]{1,2}[uU]|_?[iu](?:8|16|32|64))"  # of C or Rust
_INTEGER = re.compile(rf"(?:([-+]?\d+)|([-+]?0[xX]([0-9a-fA-F]+))){_SUFFIX}")
_FLOAT = re.compile(r"[-+]?[0-9]+(\.[0-9]*([eE][-+]?[0-9]{1,3})?|[eE][-+][0-9]{1,3})")
_BARE_HEX = re.compile(r"[0-9a-fA-F]+")
_DOTTED_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
# A whole cell, such as 1,234 or 1 234 or 12,0.
_GROUPED_CELL = re.compile(
    r"(?<![^\t;\"]) ?([-+]?[1-9][0-9]{0,2}(?:[, '][0-9]{3}){1,9}(?=[ \t;\"]|$)"
    r"|[-+]?[0-9]{1,30}(?=,0))(?:,00?)? ?(?![^\t;\"])"
)
_NUMBER_LIKE = re.compile(
    r"(?!\d+[-/.:]\d+[-/.:]\d|\d+-[a-z]{3})[-+$.]?\d.*"  # but not a date, a time or "16-bit"
    r"|(?![a-f]\d+$)(?:[0-9a-f]{4}){1,2}"  # hex, but not the heading c100
    r"|[-+]?(nan|inf|infinity)|n/?a|null|none|#.*",
    re.IGNORECASE,
)
Place = tuple[int, str]  # a line, and a token on it


@dataclass(frozen=True)
class Context:
    """What the ring and the file's own declarations say about its numbers."""

    n: int
    q: int | None = None
    polynomial: str | None = None
    bits: int | None = None  # of the one integer type that the file names
    is_signed: bool = False
    is_c: bool = False


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def is_number_like(token: str) -> bool:
    """Whether it was meant as a value, readable or not."""
    return bool(_NUMBER_LIKE.fullmatch(token))


def without_grouping(line: str) -> str:
    return _GROUPED_CELL.sub(lambda cell: re.sub("[, ']", "", cell[1]), line)


def _advice(token: str) -> str:
    if not token:
        return "; the cell is empty"
    if token in ("..", "..."):
        return "; the printout leaves values out"
    if token.lower() in ("pol", "poly1d", "np.poly1d"):
        return "; its list starts with the highest power, so save it the other way round"
    if _BARE_HEX.fullmatch(token):
        power = "write all its digits, or " if re.fullmatch(r"\d+[eE]\d+", token) else ""
        return f"; {power}if it is hex, write 0x before each value"
    return ""


def _refusal(place: Place, cause: str) -> InputError:
    return InputError(f"line {place[0]}: {place[1][:20]!r} {cause}")


class Numerals:
    """Some doubts need the whole file, so `settle` follows the last `read`."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.lengths: set[int] = set()  # of the integers in decimal
        self.padded: Place | None = None  # such as 0010
        self.dotted: Place | None = None  # such as 1.000
        self.hex_lengths: set[int] = set()
        self.top_bits: dict[int, tuple[int, Place]] = {}  # by digits, the largest hex of top bit 1
        self.has_minus = False

    def read(self, token: str, line: int) -> int:
        if len(token) > MOST_DIGITS:
            raise InputError(f"line {line}: a value has more than {MOST_DIGITS} characters")
        self.has_minus |= token.startswith("-")
        if token.isdecimal():
            value = self._decimal(token, line)
        elif not (match := _INTEGER.fullmatch(token)):
            return self._float(token, line)
        elif match[1]:
            value = self._decimal(match[1], line)
        else:
            value, digits = int(match[2], 16), len(match[3])
            self.hex_lengths.add(digits)
            if value.bit_length() == 4 * digits and value > self.top_bits.get(digits, (0,))[0]:
                self.top_bits[digits] = value, (line, token)
        if self.context.is_signed and value > 0 and value.bit_length() == self.context.bits:
            return value - (1 << value.bit_length())
        return value

    def _decimal(self, token: str, line: int) -> int:
        value = int(token)
        self.lengths.add(len(token))
        if abs(value) > 7 and token.lstrip("+-")[0] == "0":
            if self.context.is_c:
                raise _refusal((line, token), "is octal in C; write it without the leading zero")
            if value > 9:
                self.padded = self.padded or (line, token)
        return value

    def _float(self, token: str, line: int) -> int:
        advice = _advice(token)
        if _FLOAT.fullmatch(token):
            value = Decimal(token)
            # 1.23E+11 is how a spreadsheet shows a number whose last digits it has dropped.
            rounded = int(value.as_tuple().exponent) > 0 or abs(value) >= 1 << 53
            if not rounded and value == value.to_integral_value():
                if _DOTTED_THOUSANDS.fullmatch(token):
                    self.dotted = self.dotted or (line, token)
                return int(value)
            advice = "; write all its digits" if rounded else "; a point is read as a decimal point"
        raise _refusal((line, token), f"is not an exact integer{advice}")

    def settle(self) -> None:
        if self.dotted and (self.lengths or self.hex_lengths):
            raise _refusal(self.dotted, "is ambiguous; write it without the point")
        if self.padded and len(self.lengths) == 1 and min(self.lengths) in WORD_DIGITS:
            warn(f"line {self.padded[0]}: {self.padded[1]!r} is read as decimal; hex needs 0x")
        digits, q = max(self.hex_lengths, default=0), self.context.q
        if digits not in WORD_DIGITS or digits not in self.top_bits:
            return
        if self.context.bits or self.has_minus or (q and 16**digits % q == 0):
            return
        value, (line, token) = self.top_bits[digits]
        readings = f"may be {value} or {value - 16**digits}"
        if value >= (q or 1 << 8):
            raise _refusal((line, token), f"{readings}; write a minus sign, or give a C type")
        if self.hex_lengths == {2}:
            warn(f"line {line}: {token!r} {readings}, and is read as {value}")
