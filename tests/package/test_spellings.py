"""Each accepted spelling of a polynomial reads back as it, and no other ring's file does."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ringmul import InputError, InputWarning
from ringmul.formats.coefficients import read_coefficients
from support.spellings import BATCH, ONE, Q

SEEDED = settings(max_examples=25, derandomize=True, deadline=None, database=None)
DEGREES = st.sampled_from([2, 3, 4, 8, 16, 17, 64])
RANGES = st.sampled_from([(-1, 1), (0, 16), (100, 999), (0, Q - 1), (-32768, 32767)])
SAVED = st.tuples(st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-16"]))


@st.composite
def batches(draw, degrees=DEGREES):
    n, (low, high), source = draw(degrees), draw(RANGES), draw(st.randoms(use_true_random=True))
    return [[source.randint(low, high) for _ in range(n)] for _ in range(source.randint(2, 4))]


def read(text, n, saved=("\n", "utf-8")):
    data = text.replace("\n", saved[0]).encode(saved[1])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        return read_coefficients(data, n, Q, f"x^{n}+1").tolist()


@SEEDED
@given(batches(), SAVED)
def test_a_spelling_reads_back(rows, saved):
    for name, spell in ONE.items():
        assert read(spell(rows[0]), len(rows[0]), saved) == rows[0], name
    for name, spell in BATCH.items():
        assert read(spell(rows), len(rows[0]), saved) == rows, name


@SEEDED
@given(batches(st.sampled_from([8, 15, 17, 32])))
def test_another_ring_s_file_is_refused(rows):
    """But a shorter sum of terms is an element of this ring too, and bare lines may be wrapped."""
    n, padding = 16, [0] * (16 - len(rows[0]))
    for spellings, values, same in (
        (ONE, rows[0], rows[0] + padding),
        (BATCH, rows, [row + padding for row in rows]),
    ):
        for name, spell in spellings.items():
            try:
                found = read(spell(values), n)
            except InputError:
                continue
            assert found == same or (name, len(rows) * len(rows[0])) == ("csv", n), name


def test_a_wide_heading_over_short_rows_is_linear():
    heading, row = "value," + "a," * 20_000, "1," * 20_000
    with pytest.raises(InputError, match="has 20001 coefficients"):
        read("\n".join([heading, row, *["1,2"] * 20_000]), 16)


@pytest.mark.parametrize(
    "piece",
    ["#", "c0,", "a,", "a ", "/*", "{a", "{", "Mod(", " ", "\n", "1", "x+", "a=\n", "-", "%", "|"],
)
def test_parsing_is_linear(piece):
    """If it were quadratic, each of these would take minutes."""
    for text in piece * 40_000 + ",", f"x,y\n{piece * 20_000}\n1 x":
        with pytest.raises(InputError):
            read(text, 16)
