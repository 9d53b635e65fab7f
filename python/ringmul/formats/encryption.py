"""Opens an encrypted PKCS#8 key: PBES2 of RFC 8018, with PBKDF2 or with scrypt (RFC 7914).

cryptography's own loader would refuse ML-KEM-512 and OpenSSL's default form, so only its
primitives serve."""

from typing import Any

from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES
from cryptography.hazmat.primitives import hashes, padding
from cryptography.hazmat.primitives.ciphers import Cipher, modes
from cryptography.hazmat.primitives.ciphers.algorithms import AES
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from pyasn1.type import univ

from ringmul.errors import InvalidKeyError, PasswordError
from ringmul.formats import der
from ringmul.formats.pkcs8 import ALGORITHM, ENCRYPTED_KEY_INFO

PBES2, PBKDF2, SCRYPT = "1.2.840.113549.1.5.13", "1.2.840.113549.1.5.12", "1.3.6.1.4.1.11591.4.11"
HMAC_SHA1 = "1.2.840.113549.2.7"
HMACS: dict[str, hashes.HashAlgorithm] = {
    HMAC_SHA1: hashes.SHA1(),
    "1.2.840.113549.2.8": hashes.SHA224(),
    "1.2.840.113549.2.9": hashes.SHA256(),
    "1.2.840.113549.2.10": hashes.SHA384(),
    "1.2.840.113549.2.11": hashes.SHA512(),
}
# All in CBC mode, each with the bytes of its key.
CIPHERS: dict[str, tuple[type[AES] | type[TripleDES], int]] = {
    "2.16.840.1.101.3.4.1.2": (AES, 16),
    "2.16.840.1.101.3.4.1.22": (AES, 24),
    "2.16.840.1.101.3.4.1.42": (AES, 32),
    "1.2.840.113549.3.7": (TripleDES, 24),
}
MOST_ITERATIONS = 10_000_000
MOST_SCRYPT_WORK = 1 << 23  # N r p; the memory is at most 128 bytes for each

PBES2_PARAMETERS = der.sequence(derivation=ALGORITHM, cipher=ALGORITHM)
PBKDF2_PARAMETERS = der.sequence(
    salt=univ.OctetString(),
    iterations=univ.Integer(),
    optional={"length": univ.Integer(), "hmac": ALGORITHM},
)
SCRYPT_PARAMETERS = der.sequence(
    salt=univ.OctetString(),
    n=univ.Integer(),
    r=univ.Integer(),
    p=univ.Integer(),
    optional={"length": univ.Integer()},
)
DAMAGED = "the encrypted key is damaged"


def _unsupported(oid: str) -> InvalidKeyError:
    return InvalidKeyError(
        f"the key is encrypted with the algorithm {oid}, which ringmul lacks; "
        "`openssl pkcs8 -topk8 -in FILE -out NEW` encrypts it anew with AES"
    )


def _parameters(algorithm: Any, schema: Any) -> Any:
    given = algorithm["parameters"]
    if not given.isValue or (parameters := der.decode(bytes(given), schema)) is None:
        raise InvalidKeyError(DAMAGED)
    return parameters


def _derivation(algorithm: Any, length: int) -> PBKDF2HMAC | Scrypt:
    oid = der.dotted(algorithm["oid"])
    if oid == SCRYPT:
        given = _parameters(algorithm, SCRYPT_PARAMETERS)
        n, r, p = (int(given[name]) for name in "nrp")
        if n < 2 or n.bit_count() != 1 or min(r, p) < 1 or n.bit_length() > 16 * r:
            raise InvalidKeyError(DAMAGED)
        if n * r * p > MOST_SCRYPT_WORK:
            raise InvalidKeyError("the key's scrypt asks for more than the limit of N r p = 2^23")
        return Scrypt(bytes(given["salt"]), length, n, r, p)
    if oid != PBKDF2:
        raise _unsupported(oid)
    given = _parameters(algorithm, PBKDF2_PARAMETERS)
    hmac = der.dotted(given["hmac"]["oid"]) if given["hmac"].isValue else HMAC_SHA1
    if hmac not in HMACS:
        raise _unsupported(hmac)
    if not 1 <= (iterations := int(given["iterations"])) <= MOST_ITERATIONS:
        raise InvalidKeyError(f"the key's PBKDF2 must have 1 to {MOST_ITERATIONS:,} iterations")
    return PBKDF2HMAC(HMACS[hmac], length, bytes(given["salt"]), iterations)


def decrypt(data: bytes, password: bytes | None) -> bytes:
    """From EncryptedPrivateKeyInfo to PrivateKeyInfo. What no password mends is reported first."""
    info = der.decode(data, ENCRYPTED_KEY_INFO)
    if (oid := der.dotted(info["algorithm"]["oid"])) != PBES2:
        raise _unsupported(oid)
    scheme = _parameters(info["algorithm"], PBES2_PARAMETERS)
    if (oid := der.dotted(scheme["cipher"]["oid"])) not in CIPHERS:
        raise _unsupported(oid)
    cipher, length = CIPHERS[oid]
    derivation = _derivation(scheme["derivation"], length)
    start = bytes(_parameters(scheme["cipher"], univ.OctetString()))
    if password is None:
        raise PasswordError("the key is encrypted, and needs its password")
    keyed = cipher(derivation.derive(password))
    try:
        decryptor = Cipher(keyed, modes.CBC(start)).decryptor()
        padded = decryptor.update(bytes(info["data"])) + decryptor.finalize()
    except ValueError:
        raise InvalidKeyError(DAMAGED) from None
    try:
        unpadder = padding.PKCS7(keyed.block_size).unpadder()
        plain = unpadder.update(padded) + unpadder.finalize()
    except ValueError:
        plain = b""
    if not der.is_one_sequence(plain):
        raise PasswordError("the password is wrong, or the encrypted key is damaged")
    return plain
