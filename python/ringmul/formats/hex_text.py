"""Bytes in hex: bare, or in groups such as `0a:1b`, `\\x0a\\x1b` and `0x0a, 0x1b`."""

import re

from ringmul.formats.text import has_controls

WORD_BYTES = (2, 4, 8)
_COMMENT = re.compile(r"^(?:#|//|```).*", re.MULTILINE)
_SEPARATOR = re.compile(r"0[xX]|\\x|[\s:,\"'\u200b\x1a]+")


def _lines(text: str) -> list[str]:
    return _COMMENT.sub("", text).split("\n")


def decode(text: str) -> bytes | None:
    """In the order written; None if it is anything but whole bytes. A line may end inside one."""
    if has_controls(text):  # raw bytes could otherwise pass for a comment and a little hex
        return None
    try:
        return bytes.fromhex(_SEPARATOR.sub(" ", "".join(_lines(text)))) or None
    except ValueError:
        return None


def as_words(text: str) -> bytes | None:
    """The bytes that a text of `decode` stands for if its groups are little-endian words.

    None unless the groups are as wide as words, and that makes a difference."""
    groups = _SEPARATOR.sub(" ", " ".join(_lines(text))).split()
    widths = {len(group) for group in groups}
    if len(groups) < 2 or max(widths) / 2 not in WORD_BYTES or any(one % 2 for one in widths):
        return None
    swapped = b"".join(bytes.fromhex(group)[::-1] for group in groups)
    return None if swapped == decode(text) else swapped


def ambiguity(text: str) -> str:
    """Why the groups of such a text are refused. It quotes none of them."""
    number = next(number for number, line in enumerate(_lines(text), 1) if line.strip())
    return (
        f"line {number}: the hex is in words, whose byte order is ambiguous; "
        "write single bytes or one run of digits, as `xxd -p` does"
    )
