"""Bytes to text. Short and heavily punctuated files are those that a detector gets wrong."""

import pytest

from ringmul.formats.text import decode

TEXTS = [
    "0. 1. 0. 1.\n" * 300,
    "x^3+x^2+1\n",
    "+1 +1 +0 +1\n",
    "#" * 60 + "\n1 2 3\n",
    "-1,\xa00,\xa0-1,\xa00",
    "\u20131,1",
    "Gr\xf6\xdfe\n1;2;3\n",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_each_encoding_gives_the_text(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_line_ends_and_marks():
    assert decode("\ufeff1\r\n2\r\ufeff3\n\x1a".encode()) == "1\n2\n3\n"
