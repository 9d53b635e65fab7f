"""Reads and writes NIST's known-answer response files (.rsp)."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ringmul.lab.drbg import SEED_BYTES
from ringmul.lab.schemes import SCHEMES, Scheme
from ringmul.lab.tools import LabError

TITLE_LINES = 100  # of free text that may come before the first record
FIELDS = ("count", "seed", "pk", "sk", "ct", "ss")


class Record(NamedTuple):
    number: int  # the field `count`
    seed: bytes
    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes
    line: int = 0  # where it begins in its file


class Line(NamedTuple):
    number: int
    name: str  # before the equals sign, in lower case
    value: str
    text: str

    def error(self, message: str) -> LabError:
        return LabError(f"line {self.number}: {message}")

    def excerpt(self) -> str:
        return ascii(self.text if len(self.text) <= 40 else f"{self.text[:37]}...")


def render(scheme: Scheme, records: Sequence[Record]) -> str:
    """Return the file exactly as NIST's program writes it."""
    lines = [f"# {scheme.title}", ""]
    for record in records:
        values = [str(record.number), *(getattr(record, f).hex().upper() for f in FIELDS[1:])]
        lines += [*(f"{name} = {value}" for name, value in zip(FIELDS, values, strict=True)), ""]
    return "\n".join(lines) + "\n"


def filled_lines(text: str) -> Iterator[Line]:
    number, position = 1, 0
    for found in re.finditer(r"\S[^\n]*", text):
        number += text.count("\n", position, found.start())
        position = found.start()
        name, _, value = found[0].partition("=")
        yield Line(number, name.strip().lower(), "".join(value.split()), found[0].strip())


def recognise(titles: Sequence[Line], pk: Line) -> Scheme:
    """Go by the length of the public key, and by the title where lengths are shared."""
    named = [
        SCHEMES[name]
        for title in titles
        if (name := re.sub(r"[\W_]", "", title.text.lower())) in SCHEMES
    ]
    fitting = [one for one in SCHEMES.values() if 2 * one.public_key_bytes == len(pk.value)]
    if len(fitting) == 1:
        return fitting[0]
    if named:
        return named[0]
    if fitting:
        raise pk.error(f"pk fits {' and '.join(one.name for one in fitting)}: give --scheme")
    raise pk.error(f"a pk of {len(pk.value) // 2} bytes belongs to none of {', '.join(SCHEMES)}")


def hexadecimal(line: Line, length: int, scheme: Scheme) -> bytes:
    if wrong := re.search(r"[^0-9a-fA-F]", line.value):
        raise line.error(f"{line.name} holds {wrong[0]!a}, which is not a hexadecimal digit")
    if len(line.value) != 2 * length:
        raise line.error(
            f"{line.name} has {len(line.value)} digits, but {scheme.title} needs {2 * length}"
        )
    return bytes.fromhex(line.value)


def record_of(lines: Sequence[Line], scheme: Scheme) -> Record:
    count, *rest = lines
    if not re.fullmatch(r"[0-9]{1,9}", count.value):
        raise count.error(f"count is not a number: {count.excerpt()}")
    lengths = (
        SEED_BYTES,
        scheme.public_key_bytes,
        scheme.secret_key_bytes,
        scheme.ciphertext_bytes,
        scheme.shared_secret_bytes,
    )
    seed, pk, sk, ct, ss = (hexadecimal(*pair, scheme) for pair in zip(rest, lengths, strict=True))
    return Record(int(count.value), seed, pk, sk, ct, ss, count.number)


def parse(text: str, scheme: Scheme | None = None) -> tuple[Scheme, list[Record]]:
    titles: list[Line] = []
    records: list[Record] = []
    pending: list[Line] = []
    for line in filled_lines(text):
        if not records and not pending and (line.name not in FIELDS or "=" not in line.text):
            titles.append(line)
            if len(titles) > TITLE_LINES:
                break
        elif not line.text.startswith("#"):
            if line.name != FIELDS[len(pending)]:
                raise line.error(f"expected '{FIELDS[len(pending)]} = ...', not {line.excerpt()}")
            if not line.value:
                raise line.error(f"{line.name} is empty: the file is cut, or is a request (.req)")
            pending.append(line)
            if len(pending) == len(FIELDS):
                scheme = scheme or recognise(titles, pending[FIELDS.index("pk")])
                records.append(record_of(pending, scheme))
                pending = []
    if pending:
        raise pending[-1].error(f"the file ends before this record's {FIELDS[len(pending)]}")
    if scheme is None or not records:
        found = f"the file starts with {titles[0].excerpt()}" if titles else "the file is empty"
        first = titles[0].number if titles else 1
        raise LabError(f"line {first}: no record begins with 'count = ...': {found}")
    return scheme, records
