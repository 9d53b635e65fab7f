"""Files of coefficients, and `ringmul multiply`."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ringmul import InputError, InputWarning, Ring
from ringmul.algebra.ring import QuotientRing
from ringmul.formats.coefficients import LARGEST_FILE, read_coefficients
from support import spellings
from support.commands import refusal, run, succeed
from support.damage import damaged

A = [-799, 6325, 0, 1179, -1069, 5117, 1000, 4737, 7675, 3219, 12, -3, 1, 8999, 250, 77]
B = A[::-1]
N = len(A)


def joined(separator, form="{}", values=A):
    return separator.join(form.format(value) for value in values)


def saved(save, array):
    file = io.BytesIO()
    save(file, array)
    return file.getvalue()


def numbered(form, start=0):
    return "".join(form.format(i=i, c=c) + "\n" for i, c in enumerate(A, start))


ONE = [
    *(joined(separator) for separator in ("\n", "\r\n", "\r", ",", ", ", ";", " ", "\t", "\n\n")),
    *(joined("\r\n").encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be")),
    *(joined("\n", form) for form in ("{:+}", '"{}"', "{}.0", "{:.3f}", "{:#x}", "{},", "{:05}")),
    *(joined("\n", form) for form in ("{:,}", '"{:,}"', "{},0", "{} # note", "{},,")),
    joined(";", "{},00"),
    joined(",").replace("-", "\u2212"),
    joined(",", values=A[:5]) + "\n" + joined(",", values=A[5:]),
    str(A),
    str(tuple(A)),
    str([[c] for c in A]),
    f"a = {A}",
    str(np.array(A)),
    repr(np.array(A, np.int16)),
    joined(", ", "np.int64({})"),
    f"static const int16_t a[16] = {{\n{joined(', ')} /* 16 */\n}};",
    f"Polynomial 1, saved on Monday\n\ncoefficient\n{joined(chr(10))}\n",
    f"sep=;\n{joined(';', 'c{}', range(N))}\n{joined(';')}",
    f"```\n{A}\n```",
    json.dumps(A, indent=2),
    json.dumps([str(c) for c in A]),
    "// made by hand\n" + json.dumps({"n": N, "from": "http://a", "coefficients": A}),
    ",a\n" + numbered("{i},{c}"),
    f",{joined(',', values=range(N))},\n0,{joined(',')},",
    f"{joined(',', 'x^{} coefficient', range(N)[::-1])}\n{joined(',', values=B)}",
    f"[[gnu::aligned(32)]] int16_t a[] = {{{joined(',')}}};",
    '"","x"\n' + numbered('"{i}",{c}', 1),
    "Value;Note\n" + numbered("{c};checked"),
    "coefficient,power\n" + "".join(numbered('"{c:,}",{i}').splitlines(True)[::-1]),
    saved(np.savetxt, A),
    *(saved(np.save, np.array(A, dtype)) for dtype in ("<i2", ">i8", "f8")),
    saved(np.save, np.array(A)[:, None]),
]
BATCHES = [
    f"{joined(',')}\n\n{joined(',', values=B)}\n",
    json.dumps([A, B], indent=1),
    repr(np.array([A, B])),
    saved(np.save, np.array([A, B])),
    saved(np.save, np.asfortranarray([A, B])),
]


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def read(data):
    return read_coefficients(as_bytes(data), N, 3329, "x^16+1").tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("data", ONE, ids=range(len(ONE)))
def test_one_polynomial(data):
    assert read(data) == A


@pytest.mark.parametrize("data", BATCHES, ids=range(len(BATCHES)))
def test_a_batch(data):
    assert read(data) == [A, B]


DOUBTS = [
    (f"{joined(',', values=range(N))}\n{joined(',')}", [list(range(N)), A], "line 1 counts"),
    (joined("\n", "{}" + " 5" * 15, range(3)), [[i] + [5] * 15 for i in range(3)], "first column"),
    (numbered("{i} {c}", 1), A, "numbered from 1"),
    (f"{joined(' ', values=A[:8])}\n{joined(' ', values=A[8:])}", A, "not as a batch"),
    ("value,a\n" + numbered("{i},{c}"), list(range(N)), "'value' counts the rows"),
    ("Grad,value\n" + "".join(numbered("{i},{c}").splitlines(True)[::-1]), A, "'grad' is read as"),
    ("0010 " * N, [10] * N, "'0010' is read as decimal"),
    ("0xff " * N, [255] * N, "may be 255 or -1"),
]


@pytest.mark.parametrize(("data", "values", "doubt"), DOUBTS, ids=[row[2] for row in DOUBTS])
def test_a_doubtful_reading_gets_a_warning(data, values, doubt):
    with pytest.warns(InputWarning, match=doubt):
        assert read(data) == values


def test_a_top_bit_is_no_doubt_if_the_type_or_q_settles_it():
    data = "0xffff," * N
    assert read(f"uint16_t a[] = {{{data}}}") == [65535] * N
    for q in 8192, 65537:
        assert read_coefficients(data.encode(), N, q).tolist() == [65535] * N


def test_long_integers_stay_exact():
    values = [-1, 2**63, *(10**40 + c for c in A[2:])]
    assert read(str(values)) == read(json.dumps({"a": values})) == values


def first(token):
    return joined(",", values=[token, *A[1:]])


REFUSED = [
    ("", "has 0 coefficients; the ring needs 16"),
    (str(A[1:]), "has 15 coefficients"),
    (f"{joined(' ')}\n1 2", "18 coefficients in 2 rows"),
    ("x\n1\n", "after line 1, which is taken as a title"),
    (first("1.5"), "line 1: '1.5' is not an exact integer"),
    (first("1.000"), "'1.000' is ambiguous"),
    (first("(799)"), "'.799.' is ambiguous"),
    (first("1.23E+11"), "write all its digits"),
    (first("1e999"), "write all its digits"),
    (first("9" * 101), "more than 100"),
    (first("..."), "leaves values out"),
    (f"{first('#DIV/0!')}\n{joined(',')}", "line 1: '#DIV/0!'"),
    (f"{'nan ' * N}\n{joined(' ')}", "line 1: 'nan'"),
    (f"{joined(' ')}\ntotal", "line 2: 'total'"),
    (str(A)[:-1], "not closed"),
    (str(A)[1:], "not opened"),
    ("power,value\n" + numbered("{i},"), "line 2: .* is empty"),
    ("power,value\n" + numbered("0,{c}"), "each of 0 to 15 once"),
    ("power,value\n" + numbered("{i},{c:,}"), "line 3 has more cells"),
    ("power,value\n" + numbered("{i},{c}", 1), "the powers 1 to 16; the ring has 0 to 15"),
    (f"{joined(',', 'x^{}', range(1, 17))}\n{joined(',')}", "line 1 has the powers 1 to 16"),
    ("i,a\n" + joined("\n", "{0},10{0}", range(8)), "has 8 coefficients"),
    (joined("\n", "{0} 10{0}", range(8)), "has 8 numbered coefficients"),
    ("a,b\n" + joined("\n", "{0},{0}", A[:8]), "in 8 rows .* line 2 has 2"),
    (joined("\n", "{:,}", range(1100, 1900, 100)), "has 8 coefficients"),
    (str([A[:8], A[8:]]), "in 2 rows; .* line 1 has 8"),
    (f"a = {joined(',', values=A[:8])}\nb = {joined(',', values=A[8:])}", "in 2 rows"),
    (f"[1] {joined(' ', values=A[1:])}", "in 2 rows"),
    (f"id,{joined(',', 'c{}', range(15))}\n{joined(',')}", "line 1 names 15 coefficients"),
    (f"i,{joined(',', values='abcdefghlmopqrs')}\n{joined(',')}", "15 columns of values"),
    ("deg\n" + numbered("{i}"), "line 1: the only column is 'deg'"),
    ("rank,value\n" + joined("\n", "{},5", np.argsort(A)), "'rank' may hold the powers"),
    (joined("\n", "[{0}] 10{0}", range(8)), "has 16 coefficients"),
    (joined("\n", "5{0} {0}", range(8)), "in 8 rows"),
    ("i,a,b\n" + numbered("{i},{c},{c}"), "2 columns of values"),
    ("0\n" + joined("\n"), "header=False"),
    (f"{joined(',', '{}z')}\n{joined(',')}", "line 1: '-799z'"),
    (f"{'q-1 ' * N}\n{joined(' ')}", "line 1 is as long as a row, but 'q-1'"),
    (f"1OO\n{joined(chr(10))}", "line 1: '1OO'"),
    (f"{'ffff ' * N}\n{'0001 ' * N}", "line 1: 'ffff' .* write 0x"),
    (first("12e0"), "write 0x"),
    ("0xffff " + "0x0001 " * 15, "line 1: '0xffff' may be 65535 or -1"),
    (f"int a[] = {{{first('010')}}};", "'010' is octal"),
    (f"Pol({A})", "highest power"),
    (repr(np.poly1d(A[:4])), "highest power"),
    (str(np.poly1d([5, 6, 7])), "among lines of plain numbers"),
    (f"{joined(chr(10), values=A[1:])}\n12x", "line 16: a sum of terms stands among"),
    ("x^16 + 1", "line 1 has the power 16"),
    ("x^2 + y", "more than one variable"),
    ("x^2 + 1.5*x", "cannot read a term at '5.x'"),
    ("x^2 + x^2", "two terms of the power 2"),
    ("3*x^9 + 2*x^8 +", "cannot read a term"),
    ("x^9+x^8\n-x^2+1", "line 2 may be the rest"),
    ("[x^2 + 1, x", "not closed"),
    ("Mod(1, 7681)*x", "modulo '7681', but the ring is modulo x.16.1 and 3329"),
    ("Mod(x + 1, x^16 - 1)", "modulo 'x.16 - 1'"),
    ('{"a": [1], "a": [2]}', "same name twice"),
    (json.dumps({"a": A, "b": B}), "2 lists"),
    ('{"a": [1,', "malformed"),
    ('{"a": ' + "[" * 100_000, "too deeply|malformed"),
    (bytes(range(1, 9)) + bytes(8), "neither text nor"),
    (saved(np.savez, A), "ZIP"),
    (saved(np.save, A)[:-1], "127 bytes, not 128"),
    (saved(np.save, A)[:20], "header is damaged"),
    (saved(np.save, A).replace(b"(16,), }" + b" " * 9, b"(99999999,16,), }"), "128 bytes, not"),
    (saved(np.save, np.array(A, object)), "holds object"),
    (saved(np.save, A[1:]), r"shape is \(15,\)"),
    (bytes(LARGEST_FILE + 1), "limit of 16 MiB"),
]


@pytest.mark.parametrize(("data", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


SPELLED = [
    *(spell(A) for spell in spellings.ONE.values()),
    *(spell([A, B]) for spell in spellings.BATCH.values()),
]


@pytest.mark.filterwarnings("ignore::ringmul.InputWarning")
@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(damaged([as_bytes(data) for data in ONE + BATCHES + SPELLED]) | st.text().map(str.encode))
def test_fuzzed_files_give_a_product_or_one_line(data):
    try:
        product = Ring("x^16+1", 17).multiply(read_coefficients(data, N), A)
    except InputError as error:
        assert str(error).isprintable()  # noqa: PT017
    else:
        assert product.shape[-1] == N


MULTIPLY = "multiply --ring 'X**16 - x - 1' --q 2^13"
PRODUCT = QuotientRing.parse("x^16-x-1", 8192).product(A, B)


@pytest.fixture
def _operands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a").write_text(joined("\n"))
    Path("b").write_text(str(B))
    np.save("rows.npy", [A, A])


@pytest.mark.usefixtures("_operands")
def test_the_command_in_each_format():
    assert succeed(f"{MULTIPLY} a b").decode() == joined("", "{}\n", PRODUCT)
    assert json.loads(succeed(f"{MULTIPLY} - b --json", str(A))) == PRODUCT
    centred = json.loads(succeed(f"{MULTIPLY} a b --json --centred"))
    assert centred == [c - 8192 * (c >= 4096) for c in PRODUCT]
    for name in "r.txt", "r.csv", "r.json", "r.NPY":
        succeed(f"{MULTIPLY} rows.npy b --out {name}")
        assert read(Path(name).read_bytes()) == [PRODUCT, PRODUCT]
    assert np.load("r.NPY").tolist() == json.loads(Path("r.json").read_text())


@pytest.mark.usefixtures("_operands")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("multiply --ring x^17+1 --q 7 a b", "a: it has 16 coefficients; the ring needs 17"),
        ("multiply --ring 3x^16+1 --q 7 a b", "not monic"),
        ("multiply --ring x^4096+1 --q 7 a b", "at most 2048"),
        ("multiply --ring x^16+1 --q 2^32 a b", "from 2 to 2^31"),
        (f"{MULTIPLY} a c", "c: No such file"),
        (f"{MULTIPLY} - -", "only one input"),
        (f"{MULTIPLY} a b --out rows.npy", "already exists"),
    ],
)
def test_the_command_refuses(command, cause):
    assert cause in refusal(command)


@pytest.mark.usefixtures("_operands")
def test_the_command_shows_a_warning():
    result = run(f"{MULTIPLY} - b", DOUBTS[0][0])
    assert (result.exit_code, result.stdout.count("\n")) == (0, 2)
    assert result.stderr.startswith("Warning: standard input: line 1 counts the powers 0 to 15")


@pytest.mark.usefixtures("_operands")
def test_a_batch_too_large_for_memory(monkeypatch):
    np.save("tall.npy", np.zeros((500_000, 1, N), np.int8))
    np.save("wide.npy", np.zeros((500_000, N), np.int8))
    assert "too large for the memory" in refusal(f"{MULTIPLY} tall.npy wide.npy")
    monkeypatch.setattr(Ring, "multiply", lambda *_: bytearray(1 << 60))
    assert "not enough memory" in refusal(f"{MULTIPLY} a b")
