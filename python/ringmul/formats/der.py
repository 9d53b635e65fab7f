"""A front for pyasn1, whose own errors quote the data."""

import re
from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.type import namedtype, tag, univ

SEQUENCE_TAG = 0x30
LARGEST = 1 << 16  # bytes; ample for any key or certificate, and it bounds the decoder's work
LONGEST_OID = 16  # arcs, each of 32 bits, that an error shows
# A version, an algorithm, the container's name, or a certificate's version or serial number.
# Random bytes pass for DER less than once in 2^30.
_FIRST_MEMBER = re.compile(
    rb"\x02\x01[\0\1]|\x30[\x03-\x7f]\x06|\x0c\x07ringmul|\x30(\x81.|\x82..)[\xa0\x02]", re.DOTALL
)


def sequence(*, optional: dict[str, Any] | None = None, **required: Any) -> Any:
    members = [namedtype.NamedType(*member) for member in required.items()]
    members += [namedtype.OptionalNamedType(*member) for member in (optional or {}).items()]
    return univ.Sequence(componentType=namedtype.NamedTypes(*members))


def choice(**options: Any) -> Any:
    members = (namedtype.NamedType(*option) for option in options.items())
    return univ.Choice(componentType=namedtype.NamedTypes(*members))


def implicit(number: int, kind: Any) -> Any:
    return kind.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


def encode(value: Any) -> bytes:
    return bytes(encoder.encode(value))


def decode(data: bytes, schema: Any) -> Any:
    """None unless `data` is exactly one value of the schema."""
    if len(data) > LARGEST:
        return None
    try:
        value, rest = decoder.decode(data, asn1Spec=schema)
        return None if rest else value
    except Exception:  # bad data also raises TypeError, OverflowError, RecursionError and more
        return None


def members(data: bytes) -> list[bytes]:
    """Those of a sequence, each still encoded. There are none if `data` is anything else."""
    return [bytes(one) for one in decode(data, univ.SequenceOf(componentType=univ.Any())) or ()]


def dotted(oid: Any) -> str:
    arcs = tuple(oid)
    return ".".join(map(str, arcs)) if len(arcs) <= LONGEST_OID and max(arcs) < 1 << 32 else "?"


def declared_length(data: bytes) -> int | None:
    """The whole length of the sequence that `data` starts with, if it starts like a key file."""
    if len(data) < 5 or data[0] != SEQUENCE_TAG or data[1] in (0x80, *range(0x83, 0x100)):
        return None
    header = 2 + max(0, data[1] - 0x80)
    length = int.from_bytes(data[2:header], "big") if header > 2 else data[1]
    return header + length if _FIRST_MEMBER.match(data, header) else None


def is_one_sequence(data: bytes) -> bool:
    return declared_length(data) == len(data)
