"""Recognises a key file by its content, and checks the key in it."""

import hmac
from dataclasses import dataclass
from typing import Literal

from ringmul.errors import InvalidKeyError
from ringmul.formats import container, der, pem, pkcs8, text
from ringmul.formats.stored import LARGEST_FILE, TOO_LARGE, Kind, StoredKey
from ringmul.keys import Bytes, Encoding, PrivateKey, PublicKey, as_bytes
from ringmul.schemes import SCHEMES, Scheme, find_scheme

_KEY_LABELS = ("PRIVATE KEY", "PUBLIC KEY")
_PARTS = ("seed", "private", "public")


@dataclass(frozen=True)
class KeyFile:
    """A checked key, and how it was stored."""

    key: PrivateKey | PublicKey
    encoding: Encoding | Literal["base64"]
    container: str | None
    form: str | None  # of an ML-KEM private key


def load_key(data: Bytes | str, scheme: str | Scheme | None = None) -> PrivateKey | PublicKey:
    """Read a key file's content: PEM or DER, or raw or hex bytes of the given scheme."""
    return read_key_file(data, scheme).key


def load_private_key(data: Bytes | str, scheme: str | Scheme | None = None) -> PrivateKey:
    """As `load_key`, but a public key is an error."""
    key = read_key_file(data, scheme, "private").key
    if not isinstance(key, PrivateKey):
        raise InvalidKeyError("this is a public key, but a private key is needed")
    return key


def load_public_key(data: Bytes | str, scheme: str | Scheme | None = None) -> PublicKey:
    """As `load_key`, but a private key is an error."""
    key = read_key_file(data, scheme, "public").key
    if not isinstance(key, PublicKey):
        raise InvalidKeyError(
            "this is a private key, but a public key is needed; `ringmul convert --pub` writes it"
        )
    return key


def read_key_file(
    data: Bytes | str, scheme: str | Scheme | None = None, preferred: Kind = "private"
) -> KeyFile:
    """`preferred` chooses within a PEM file that holds both kinds of key."""
    named = None if scheme is None else find_scheme(scheme)
    data = data.encode(errors="replace") if isinstance(data, str) else as_bytes(data, "a key file")
    if len(data) > LARGEST_FILE:
        raise InvalidKeyError(TOO_LARGE)
    encoding, content = _unwrap(data, preferred)
    if encoding in ("pem", "base64") or der.is_one_sequence(content):
        stored = container.decode(content) or pkcs8.decode(content)
        encoding = "der" if encoding == "raw" else encoding
    else:
        stored = _raw_key(content, named)
    found = find_scheme(stored.scheme)
    if named and found != named:
        raise InvalidKeyError(f"the file holds a key for {found}, not {named}")
    form = stored.form if found.seed_bytes else None
    return KeyFile(_checked(stored, found), encoding, stored.container, form)


def _unwrap(data: bytes, preferred: Kind) -> tuple[Encoding | Literal["base64"], bytes]:
    written = text.decode(data)
    if not data or written.isspace():
        raise InvalidKeyError("the file is empty")
    if blocks := pem.decode(written):
        return "pem", _choose_block(blocks, preferred)
    if (content := text.from_hex(written)) is not None:
        return "hex", content
    if not text.is_plain(written):
        return "raw", data
    if (content := pem.from_base64(written)) and der.is_one_sequence(content):
        return "base64", content
    raise InvalidKeyError("the file is text, but holds neither PEM nor whole bytes in hex")


def _choose_block(blocks: list[pem.Block], preferred: Kind) -> bytes:
    keys = [one for one in blocks if one.label.removeprefix("RINGMUL ") in _KEY_LABELS]
    if not keys:
        if any(block.is_encrypted for block in blocks):
            raise InvalidKeyError(pkcs8.ENCRYPTED)
        raise InvalidKeyError(f"the file holds a PEM {blocks[0].label}, which is no KEM key")
    fitting = {block for block in keys if preferred.upper() in block.label} or set(keys)
    if len(fitting) > 1:
        raise InvalidKeyError(f"the file holds {len(fitting)} keys; keep only the one to use")
    block = fitting.pop()
    if block.is_encrypted:
        raise InvalidKeyError(pkcs8.ENCRYPTED)
    return block.content()


def _raw_lengths(scheme: Scheme) -> dict[int, str]:
    lengths = {scheme.public_key_bytes: "public", scheme.private_key_bytes: "private"}
    return lengths | ({scheme.seed_bytes: "seed"} if scheme.seed_bytes else {})


def _raw_key(content: bytes, scheme: Scheme | None) -> StoredKey:
    length = len(content)
    if scheme and (part := _raw_lengths(scheme).get(length)):
        seed, private, public = (content if part == one else None for one in _PARTS)
        return StoredKey(scheme.name, seed, private, public)
    fitting = [one.name for one in SCHEMES if length in _raw_lengths(one)]
    if fitting and not scheme:
        raise InvalidKeyError(
            f"raw bytes do not name their scheme: give it with --scheme "
            f"({length} bytes fit {', '.join(fitting)})"
        )
    if not fitting and (declared := der.declared_length(content)):
        raise InvalidKeyError(f"the key has {length} bytes, but as DER it declares {declared}")
    if not scheme:
        raise InvalidKeyError(f"the file is no PEM or DER key, and no raw key has {length} bytes")
    wanted = ", ".join(f"{size} ({part})" for size, part in _raw_lengths(scheme).items())
    raise InvalidKeyError(f"the key has {length} bytes; for {scheme} it needs one of {wanted}")


def _checked(stored: StoredKey, scheme: Scheme) -> PrivateKey | PublicKey:
    if stored.seed is not None:
        key = PrivateKey.from_seed_bytes(scheme, stored.seed)
        if stored.private is not None and not hmac.compare_digest(
            stored.private, key.private_bytes("raw", "expanded")
        ):
            raise InvalidKeyError("the key's seed and its expanded form do not match")
    elif stored.private is None:
        return PublicKey.from_public_bytes(scheme, stored.public or b"")
    elif len(stored.private) == scheme.private_key_bytes:
        key = PrivateKey.from_private_bytes(scheme, stored.private)
    else:
        raise InvalidKeyError(
            f"the private key has {len(stored.private)} bytes; "
            f"for {scheme} it needs {scheme.private_key_bytes}"
        )
    if stored.public not in (None, key.public_key().public_bytes_raw()):
        raise InvalidKeyError("the file's public key does not match its private key")
    return key
