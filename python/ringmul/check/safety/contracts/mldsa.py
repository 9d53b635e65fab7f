"""ML-DSA's transforms."""

from ringmul.check.safety.contracts.arguments import Contracts, writes

POLY_BYTES = 1024  # 256 words


def contracts(backend: str) -> Contracts:
    return {"mldsa_(?:forward|inverse)": lambda: (writes(POLY_BYTES),)}
