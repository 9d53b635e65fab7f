"""ML-KEM keys as PKCS#8 and as SubjectPublicKeyInfo, alone or in an X.509 certificate."""

from typing import Any

from pyasn1.type import univ

from ringmul.errors import InvalidKeyError
from ringmul.formats import der
from ringmul.formats.stored import StoredKey

OIDS = {
    "ML-KEM-512": "2.16.840.1.101.3.4.4.1",
    "ML-KEM-768": "2.16.840.1.101.3.4.4.2",
    "ML-KEM-1024": "2.16.840.1.101.3.4.4.3",
}
OTHER_ALGORITHMS = {
    "1.2.840.113549.1.1.1": "RSA",
    "1.2.840.10045.2.1": "elliptic curves",
    "1.3.101.110": "X25519",
    "1.3.101.111": "X448",
    "1.3.101.112": "Ed25519",
    "1.3.101.113": "Ed448",
    **{f"2.16.840.1.101.3.4.3.{number}": "ML-DSA" for number in (17, 18, 19)},
}
SEED_BYTES = 64
EXPANDED_BYTES = {"ML-KEM-512": 1632, "ML-KEM-768": 2400, "ML-KEM-1024": 3168}
PUBLIC_BYTES = {"ML-KEM-512": 800, "ML-KEM-768": 1184, "ML-KEM-1024": 1568}
ENCRYPTED, CERTIFICATE = "encrypted PKCS#8", "X.509 certificate, not validated"
VERSION_TAG = b"\xa0"  # of a certificate; those of version 1 leave it out

ALGORITHM = der.sequence(oid=univ.ObjectIdentifier(), optional={"parameters": univ.Any()})
PUBLIC_KEY_INFO = der.sequence(algorithm=ALGORITHM, key=univ.BitString())
ENCRYPTED_KEY_INFO = der.sequence(algorithm=ALGORITHM, data=univ.OctetString())
PRIVATE_KEY_INFO = der.sequence(
    version=univ.Integer(),
    algorithm=ALGORITHM,
    key=univ.OctetString(),
    optional={
        "attributes": der.implicit(0, univ.SetOf(componentType=univ.Any())),
        "public": der.implicit(1, univ.BitString()),
    },
)
PRIVATE_KEY = der.choice(
    seed=der.implicit(0, univ.OctetString()),
    expanded=univ.OctetString(),
    both=der.sequence(seed=univ.OctetString(), expanded=univ.OctetString()),
)


def encode(key: StoredKey) -> bytes:
    if key.kind == "public":
        info = PUBLIC_KEY_INFO.clone()
        info["key"] = univ.BitString.fromOctetString(key.public)
    else:
        inner = PRIVATE_KEY.clone()
        if key.form == "both":
            inner["both"]["seed"], inner["both"]["expanded"] = key.seed, key.private
        else:
            inner[key.form] = key.seed or key.private
        info = PRIVATE_KEY_INFO.clone()
        info["version"], info["key"] = 0, der.encode(inner)
    info["algorithm"]["oid"] = OIDS[key.scheme]
    return der.encode(info)


def is_encrypted(data: bytes) -> bool:
    return der.decode(data, ENCRYPTED_KEY_INFO) is not None


def decode(data: bytes) -> StoredKey:
    if (info := der.decode(data, PRIVATE_KEY_INFO)) is not None:
        return _private_key(info)
    for container, encoded in ("SPKI", data), (CERTIFICATE, _subject_key(data)):
        if (info := der.decode(encoded, PUBLIC_KEY_INFO)) is not None:
            return StoredKey(_scheme(info), public=_whole_bytes(info["key"]), container=container)
    if (declared := der.declared_length(data)) not in (None, len(data)):
        raise InvalidKeyError(f"the key has {len(data)} bytes, but as DER it declares {declared}")
    raise InvalidKeyError("the data is damaged, or is no PKCS#8, SPKI, X.509 or ringmul key")


def _subject_key(certificate: bytes) -> bytes:
    """It follows the serial number, the signature's algorithm, issuer, validity and subject."""
    parts = der.members(certificate)
    fields = der.members(parts[0]) if len(parts) == 3 else []
    fields = [field for field in fields if not field.startswith(VERSION_TAG)]
    return fields[5] if len(fields) > 5 else b""


def _scheme(info: Any) -> str:
    oid = der.dotted(info["algorithm"]["oid"])
    name = next((name for name, known in OIDS.items() if known == oid), None)
    if name is None:
        algorithm = OTHER_ALGORITHMS.get(oid, f"the algorithm {oid}")
        raise InvalidKeyError(f"the key is for {algorithm}, not ML-KEM")
    if info["algorithm"]["parameters"].isValue:
        raise InvalidKeyError(f"the key's algorithm has parameters, which {name} forbids")
    return name


def _whole_bytes(bits: Any) -> bytes:
    if len(bits) % 8:
        raise InvalidKeyError("the public key is not a whole number of bytes")
    return bytes(bits.asOctets())


def _by_length(raw: bytes, scheme: str) -> dict[str, bytes] | None:
    """Layouts from before the standard have no tag to tell a seed, a key and a pair apart."""
    split = EXPANDED_BYTES[scheme]
    return {
        SEED_BYTES: {"seed": raw},
        split: {"expanded": raw},
        split + PUBLIC_BYTES[scheme]: {"expanded": raw[:split], "public": raw[split:]},
    }.get(len(raw))


def _parts(raw: bytes, scheme: str) -> dict[str, bytes]:
    if bare := _by_length(raw, scheme):  # first, since a seed may happen to be valid DER
        return bare
    if (inner := der.decode(raw, PRIVATE_KEY)) is None:
        raise InvalidKeyError(f"the {scheme} key is in none of the forms seed, expanded and both")
    if (form := inner.getName()) == "both":
        return {name: bytes(value) for name, value in inner["both"].items()}
    value = bytes(inner.getComponent())
    return (form == "expanded" and _by_length(value, scheme)) or {form: value}


def _private_key(info: Any) -> StoredKey:
    scheme = _scheme(info)
    if info["version"] not in (0, 1):
        raise InvalidKeyError("the key has an unknown PKCS#8 version")
    parts = _parts(bytes(info["key"]), scheme)
    if info["public"].isValue:
        public = _whole_bytes(info["public"])
        if parts.setdefault("public", public) != public:
            raise InvalidKeyError("the key holds two different public keys")
    seed, expanded = parts.get("seed"), parts.get("expanded")
    return StoredKey(scheme, seed, expanded, parts.get("public"), "PKCS#8")
