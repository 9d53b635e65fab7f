"""What ML-KEM's kernel sets share: the ring of FIPS 203, and the list that ring.h asks for."""

from __future__ import annotations

from enum import Enum

from ringmul.algebra.ntt import Ntt, centred, rounded_quotient
from ringmul.generate.machine.builder import chunks

N, Q = 256, 3329
NTT = Ntt(N, Q, 7, 17)
FIELD_BITS = 12

# The bounds of ring.h.
LARGEST_RANK = 4
LARGEST_NOISE = 3
FORWARD_GROWTH = 15_000
INVERSE_LIMIT = 28_000

SPANS = (64, N)  # coefficients
STREAM_PIECES = (48, 168)  # bytes
COMPRESSED_BITS = (1, 4, 5, 10, 11)


class Update(Enum):
    """What a kernel does with the values that it reads."""

    SET = "="
    ADD = "+="
    SUBTRACT = "-="


NOISES = {"noise2": (2, Update.SET), "noise3": (3, Update.SET), "add_noise2": (2, Update.ADD)}
DECOMPRESSIONS = {
    "decompress10": (10, Update.SET),
    "decompress11": (11, Update.SET),
    "add_decompressed1": (1, Update.ADD),
    "subtract_decompressed4": (4, Update.SUBTRACT),
    "subtract_decompressed5": (5, Update.SUBTRACT),
}


def describe_compress(name: str, bits: int) -> str:
    return f"{name}(uint8_t *out, int16_t *a)\nPacks round({1 << bits} a / {Q}), for any a."


def describe_decompress(name: str, bits: int, update: Update) -> str:
    return f"{name}(int16_t *a, const uint8_t *in)\na {update.value} round({Q} in / {1 << bits})."


def describe_noise(name: str, eta: int, update: Update) -> str:
    return f"{name}(int16_t *a, const uint8_t *in)\na {update.value} noise from -{eta} to {eta}."


def describe_accept(name: str, length: int) -> str:
    return (
        f"int16_t *{name}(int16_t *end, const uint8_t in[{length}])\n"
        f"Appends the fields below {Q}. Its addresses depend on `in`, which is public."
    )


def roots_header(prefix: str) -> str:
    """The constants of the portable kernels."""
    macro = prefix.upper()
    roots = [centred(NTT.root(node) << 16, Q) for node in range(NTT.residues)]
    rows = "".join(f"    {', '.join(map(str, row))},\n" for row in chunks(roots, 12))
    return f"""\
#include <stdint.h>

#define {macro}_Q_INVERSE {pow(Q, -1, 1 << 16)}U /* modulo 2^16 */

/* The first 32 bits of 1 / q, and the next 16. */
#define {macro}_RECIPROCAL {(1 << 32) // Q}U
#define {macro}_RECIPROCAL_REST {rounded_quotient((1 << 32) % Q << 16, Q)}

/* These and the roots are scaled by 2^16. The final scale is 1 / {NTT.residues}. */
#define {macro}_ONE ({centred(1 << 16, Q)})
#define {macro}_FINAL_SCALE {(1 << 16) // NTT.residues}

/* Root k is {NTT.psi}^(k with its {NTT.layers} bits reversed). */
static const int16_t {prefix}_roots[{NTT.residues}] = {{
{rows}}};
"""
