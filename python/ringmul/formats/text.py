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
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1b-\x1f]")


def decode(data: bytes) -> str:
    """Empty if it is no text. Lines end in LF, and the marks of DOS and joined files are gone."""
    matches = charset_normalizer.from_bytes(
        data, threshold=_MOST_NOISE, cp_isolation=list(_RANKS), preemptive_behaviour=False
    )
    fitting = [one for match in matches for one in (match, *match.submatch)]
    text = str(min(fitting, key=lambda match: _RANKS[match.encoding], default=""))
    return re.sub(r"\r\n?", "\n", text).replace("\ufeff", "").removesuffix("\x1a")


def has_controls(text: str) -> bool:
    return bool(_CONTROL.search(text))


def is_plain(text: str) -> bool:
    """Tell text from decoded random bytes, to name the right cause in an error."""
    others = sum(character > "\x7f" for character in text)
    return bool(text) and not has_controls(text) and 16 * others <= len(text)
