"""Turns a file's bytes into text, however it was saved."""

import re

import charset_normalizer

# The likeliest first. By its own measure, made for prose, the library would take `0. 1. 0.` for
# Chinese in UTF-16. Other code pages matter only to titles and comments, and might swallow a digit.
_ENCODINGS = (
    ("ascii", "utf_8", "utf_16", "utf_32"),
    ("cp1252",),
    ("latin_1",),
    ("utf_16_le", "utf_16_be"),
)
_RANKS = {name: rank for rank, names in enumerate(_ENCODINGS) for name in names}
_MOST_NOISE = 3  # punctuation scores less, and the zero bytes of UTF-16 score 4
_HEX_NOISE = re.compile(r"0[xX]|\\x|[\s:,\"'\u200b\x1a]+")
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1b-\x1f]")


def decode(data: bytes) -> str:
    """Empty if it is no text. Lines end in LF, and the marks of DOS and joined files are gone."""
    matches = charset_normalizer.from_bytes(
        data, threshold=_MOST_NOISE, cp_isolation=list(_RANKS), preemptive_behaviour=False
    )
    fitting = [one for match in matches for one in (match, *match.submatch)]
    text = str(min(fitting, key=lambda match: _RANKS[match.encoding], default=""))
    return re.sub(r"\r\n?", "\n", text).replace("\ufeff", "").removesuffix("\x1a")


def is_plain(text: str) -> bool:
    """Tell text from decoded random bytes. For 64 of those it errs less than once in 2^40."""
    others = sum(character > "\x7f" for character in text)
    return bool(text) and not _CONTROL.search(text) and 16 * others <= len(text)


def from_hex(text: str) -> bytes | None:
    """Read bytes in hex, bare or as in "0a:1b" or "0x0a, 0x1b". None if it is anything else."""
    if _CONTROL.search(text):  # raw bytes could otherwise pass for a comment and a little hex
        return None
    lines = [line for line in text.splitlines() if not line.startswith(("#", "//", "```"))]
    groups = _HEX_NOISE.sub(" ", "".join(lines)).split()
    try:
        return bytes.fromhex(" ".join(groups)) or None
    except ValueError:
        return None
