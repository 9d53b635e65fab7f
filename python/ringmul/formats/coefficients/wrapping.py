"""Takes off what programs put around their numbers. Every line keeps its number."""

import re
from dataclasses import replace

from ringmul.algebra.ring import RingError, parse_polynomial
from ringmul.errors import InputError
from ringmul.formats.coefficients.numerals import Context

# But not a spreadsheet's #DIV/0! or ####.
_HASH = r"(?<!#)#+(?![#,;]|[A-Z/0]{3,7}[!?]|N/A)"
_ASIDE = re.compile(
    rf"""^[ \t]*(?: (?:(?-x:{_HASH}) | // | %(?!\d+[ ]=) | ``` | "?sep= ) .*
    | (?:Name:.{{0,200}} | Length:[ ]\d+,[ ])? dtype:[ ]\w+[ \t]*$  # below what pandas prints
    | \[\d+[ ]rows[ ]x[ ]\d+[ ]columns\]
    | (?=.{{0,20}}[-=]{{3}}) [-=:|+][-=:|+ ]*$  # a table's rule
    )""",
    re.MULTILINE | re.VERBOSE,
)
_COMMENT = re.compile(rf"(?:{_HASH}|//).*|(/\*(?s:.*?)(\*/|\Z))")

_TYPE = r"(?:u?int(?:8|16|32|64)(?:_t)?|(?:unsigned |signed )?(?:short|long long|char|int))"
_TYPE_NAME = re.compile(rf"\b{_TYPE}\b|(?:\b|(?<=[\d_]))[iu](?:8|16|32|64)\b(?=[;,\]>])")
_NAMED_BITS = {"char": 8, "short": 16, "int": 32, "long": 64}

# Each leaves its first group, or nothing.
_DRESSING = re.compile(
    rf"""(?![\d\s,]) (?:  # most places fail at once
      \b (?: (?:np|numpy)\.(?:u?int|float)\d\d? | U?INT\d\d?_C | f?mpz ) \( ([^()]{{1,100}}) \)
    | \( (?-x:{_TYPE}) \) [ ]?
    | (?<![\w.]) (?: np\. | numpy\. | torch\. )?
      (?: array | tensor | List | Vecsmall | Polrev | Polynomial | [Vv]ector | Mat | [Mm]atrix )
      (?= \( \s{{0,9}} (?:\\?\[ | GF | Z | Integer) )
    | \[\[ [a-z][\w:]{{2,40}} (?:\(\w{{1,20}}\))? \]\] (?=[ ]\w|[ ]=)  # an attribute of C23 or C++
    | \b dtype=[\w.]{{1,20}} | \b shape=\([\d, ]{{1,40}}\)
    | \b (?: ZZ | IntegerRing\(\) | Integers\(\) ) [ ]? [|,]
    | \b \w{{1,20}} [ ]? ! (?=[ ]?\[) | [&\\] (?=\[) | (?<=\]) ~ | (?<=[ ,]) \\ $ )""",
    re.MULTILINE | re.VERBOSE,
)
_NEGATIVE = re.compile(r"(?<![\w)])\((-\d+)\)")
# Each gives what is reduced, if anything, and its modulus.
_REDUCED = (
    re.compile(r"\bMod\(([^(),]*),([^(),]{1,200})\)"),
    re.compile(r"\bPoly\(([^(),]*), \w+, (?:domain='ZZ'|modulus=(\d{1,100}))\)"),
    re.compile(r"\b()(?:GF|Zmod|Integers|IntegerRing)\((\d{1,100})\) ?[|,]"),
)

_NAME = r"(?:^|(?<=\{))[ \t]{0,80}(?:%\d+ |\.?[A-Za-z_][^=^{}\n]{0,200}?)"
_LABEL = re.compile(rf"{_NAME}(?::?=|:(?![^=\n]{{0,80}}=))[ \t]*", re.MULTILINE)
_BEFORE_BRACKET = re.compile(
    rf"{_NAME}(?:(?::?=|:(?![^=\n]{{0,80}}=))(?=\s*[\[({{])(?!\s*\[\d*\]\w)"
    r"|(?:=[ \w\[\]]{1,40})?(?<=[\w\]>])(?= ?\{))",
    re.MULTILINE,
)
_TWO_NUMBERS = re.compile(r"\b\d[\w.]{0,100}[,;| \t] {0,9}[-+]?\d")


def without_asides(text: str) -> str:
    """Blank the lines that are comments, rules or footers."""
    return _ASIDE.sub("", text)


def _without_comment(match: re.Match[str]) -> str:
    if not match[1]:
        return ""
    is_closed = bool(match[2])
    return " " + "\n" * match[0].count("\n") if is_closed else match[0]


def _with_declared_type(text: str, context: Context) -> Context:
    types = set()
    for name in set(_TYPE_NAME.findall(text)):
        digits = re.search(r"\d+", name)
        bits = int(digits[0]) if digits else _NAMED_BITS[name.split()[-1]]
        types.add((bits, not name.startswith("u")))
    if len(types) != 1 or "char" in text.replace("signed char", ""):  # char's sign is not fixed
        return context
    ((bits, is_signed),) = types
    return replace(context, bits=bits, is_signed=is_signed)


def _is_ring_s_modulus(modulus: str, context: Context) -> bool:
    if context.q is None or context.polynomial is None:
        return True
    if modulus.strip().isdecimal():
        return int(modulus) % context.q == 0

    def reduced(polynomial: str) -> set[tuple[int, int]]:
        return {(e, c % (context.q or 1)) for e, c in parse_polynomial(polynomial)}

    try:
        return reduced(modulus) == reduced(context.polynomial)
    except RingError:
        return False


def _without_moduli(text: str, context: Context) -> str:
    def inner(match: re.Match[str]) -> str:
        if match[2] and not _is_ring_s_modulus(match[2], context):
            line = match.string.count("\n", 0, match.start()) + 1
            raise InputError(
                f"line {line}: the values are modulo {match[2].strip()[:30]!r}, but the ring is "
                f"modulo {context.polynomial} and {context.q}"
            )
        return match[1]

    for pattern in (_REDUCED[0], *_REDUCED):  # PARI nests one Mod in another
        text = pattern.sub(inner, text)
    return text


def unwrap(text: str, context: Context) -> tuple[list[str], Context]:
    """Return the lines, and the context with what their declarations say."""
    text = _COMMENT.sub(_without_comment, text)
    declarations = []

    def without_declaration(match: re.Match[str]) -> str:
        if _TWO_NUMBERS.search(match[0]):
            return match[0]
        declarations.append(match[0])
        return ""

    def without_dressing(match: re.Match[str]) -> str:
        declarations.append(match[0].partition("(")[0] or match[0])
        return match[1] or ""

    text = _DRESSING.sub(without_dressing, text.replace("$.1", "x"))  # Magma's unnamed variable
    text = _without_moduli(_NEGATIVE.sub(r"\1", text), context)
    text = _BEFORE_BRACKET.sub(without_declaration, text)
    context = _with_declared_type("\n".join(set(declarations)), context)
    return text.split("\n"), replace(context, is_c=bool(context.bits) and "{" in text)


def after_label(line: str) -> str | None:
    """What follows `a =` or `a:`, if values do."""
    label = _LABEL.match(line)
    if label and not _TWO_NUMBERS.search(label[0]):
        return line[label.end() :]
    return None


def starts_with_values(text: str) -> bool:
    return bool(_TWO_NUMBERS.match(text.lstrip("+-")))
