"""Constant-time polynomial multiplication, and the lattice KEMs built on it.

>>> import ringmul
>>> key = ringmul.PrivateKey.generate("ML-KEM-768")
>>> secret, ciphertext = key.public_key().encapsulate()
>>> key.decapsulate(ciphertext) == secret
True
>>> ringmul.Ring("x^16+1", q=17).multiply([0, 1] + [0] * 14, [0] * 15 + [1])[0]
16
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ringmul.errors import (
    InputError,
    InputWarning,
    InvalidCiphertextError,
    InvalidKeyError,
    PasswordError,
    UnknownSchemeError,
)

if TYPE_CHECKING:
    from ringmul._native import backend
    from ringmul.algebra.ring import RingError
    from ringmul.key_files import load_key, load_private_key, load_public_key
    from ringmul.keys import PrivateKey, PublicKey
    from ringmul.ring import Ring
    from ringmul.schemes import SCHEMES, Scheme, find_scheme

__all__ = [
    "SCHEMES",
    "InputError",
    "InputWarning",
    "InvalidCiphertextError",
    "InvalidKeyError",
    "PasswordError",
    "PrivateKey",
    "PublicKey",
    "Ring",
    "RingError",
    "Scheme",
    "UnknownSchemeError",
    "backend",
    "find_scheme",
    "load_key",
    "load_private_key",
    "load_public_key",
]

# Loaded on first use: keys need no NumPy, and the generator and the lab need no extension.
_MODULES = {
    "_native": ("backend",),
    "algebra.ring": ("RingError",),
    "key_files": ("load_key", "load_private_key", "load_public_key"),
    "keys": ("PrivateKey", "PublicKey"),
    "ring": ("Ring",),
    "schemes": ("SCHEMES", "Scheme", "find_scheme"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"ringmul.{module}"), name))
        if name == "__version__":
            return import_module("importlib.metadata").version("ringmul")
        raise AttributeError(f"module 'ringmul' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
