"""Parts of FIPS 204 in NumPy, to build the cases that no honest signer or random search gives."""

import functools
import hashlib
import itertools
from typing import NamedTuple

import numpy as np

N, Q = 256, 8380417


class Parameters(NamedTuple):
    rows: int
    columns: int
    eta: int
    tau: int
    omega: int
    gamma1: int
    gamma2: int
    hash_bytes: int

    @property
    def beta(self):
        return self.tau * self.eta

    @property
    def eta_bits(self):
        return (2 * self.eta).bit_length()

    @property
    def parts(self):
        return (Q - 1) // (2 * self.gamma2)


PARAMETERS = {
    "mldsa44": Parameters(4, 4, 2, 39, 80, 2**17, (Q - 1) // 88, 32),
    "mldsa65": Parameters(6, 5, 4, 49, 55, 2**19, (Q - 1) // 32, 48),
    "mldsa87": Parameters(8, 7, 2, 60, 75, 2**19, (Q - 1) // 32, 64),
}


def h(data, length=64):
    return hashlib.shake_256(data).digest(length)


def encode(fields, bits):
    each_bit = np.ravel(fields)[:, None] >> np.arange(bits) & 1
    return np.packbits(each_bit.astype(np.uint8), bitorder="little").tobytes()


def decode(data, bits):
    each_bit = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    return each_bit.reshape(-1, bits) @ (1 << np.arange(bits))


def centred(values, modulus=Q):
    below = (modulus - 1) // 2
    return (values + below) % modulus - below


@functools.cache
def _powers(sign):
    """Row i holds the powers of the root at which coefficient i of the transform is taken."""
    roots = [pow(1753, sign * (2 * int(f"{i:08b}"[::-1], 2) + 1), Q) for i in range(N)]
    return np.array([[pow(root, j, Q) for j in range(N)] for root in roots])


def forward(polynomials):
    return polynomials @ _powers(1).T % Q


def inverse(transforms):
    return transforms % Q @ _powers(-1) % Q * pow(N, -1, Q) % Q


@functools.cache
def matrix(p, rho):
    def entry(row, column):
        candidates = decode(hashlib.shake_128(rho + bytes([column, row])).digest(1008), 24) % 2**23
        return candidates[candidates < Q][:N]

    return np.array([[entry(row, column) for column in range(p.columns)] for row in range(p.rows)])


def times_matrix(p, rho, vector):
    return inverse((matrix(p, rho) * forward(vector)).sum(axis=1))


def decompose(values, gamma2):
    low = centred(values % Q, 2 * gamma2)
    wraps = values % Q - low == Q - 1
    return np.where(wraps, 0, (values % Q - low) // (2 * gamma2)), low - wraps


def commitment_hash(p, mu, high):
    return h(mu + encode(high, (p.parts - 1).bit_length()), p.hash_bytes)


def challenge(p, seed):
    stream = h(seed, 400)
    signs, places, c = int.from_bytes(stream[:8], "little"), iter(stream[8:]), np.zeros(N, int)
    for step, i in enumerate(range(N - p.tau, N)):
        j = next(byte for byte in places if byte <= i)
        c[i] = c[j]
        c[j] = 1 - 2 * (signs >> step & 1)
    return c


class Attempt(NamedTuple):
    """How far the attempt is past each of the four limits. It is accepted if none is above 0."""

    z: int
    low: int
    c_t0: int
    hints: int


def attempts(p, sk, mu):
    """Yield the attempts of deterministic signing, up to the one that is accepted."""
    end = 128 + (p.columns + p.rows) * 32 * p.eta_bits
    small = [p.eta - decode(sk[128:end], p.eta_bits), 4096 - decode(sk[end:], 13)]
    secrets = forward(np.concatenate(small).reshape(-1, N))
    seed, bits = h(sk[32:64] + bytes(32) + mu), p.gamma1.bit_length()
    for first in itertools.count(0, p.columns):
        numbers = range(first, first + p.columns)
        streams = b"".join(h(seed + number.to_bytes(2, "little"), 32 * bits) for number in numbers)
        y = p.gamma1 - decode(streams, bits).reshape(-1, N)
        w = times_matrix(p, sk[:32], y)
        c = challenge(p, commitment_hash(p, mu, decompose(w, p.gamma2)[0]))
        products = centred(inverse(secrets * forward(c)))
        c_s1, c_s2, c_t0 = np.split(products, [p.columns, p.columns + p.rows])
        high, low = decompose(w - c_s2, p.gamma2)
        attempt = Attempt(
            abs(y + c_s1).max() - (p.gamma1 - p.beta - 1),
            abs(low).max() - (p.gamma2 - p.beta - 1),
            abs(c_t0).max() - (p.gamma2 - 1),
            (decompose(w - c_s2 + c_t0, p.gamma2)[0] != high).sum() - p.omega,
        )
        yield attempt
        if max(attempt) <= 0:
            return


def open_key(p):
    """A public key whose t1 is zero. With it, every z and every hint has a valid signature."""
    return bytes(range(32)) + bytes(320 * p.rows)


def encode_hints(p, hints):
    """`hints` lists the places of each row."""
    places = bytes(itertools.chain(*hints)).ljust(p.omega, b"\0")
    return places + bytes(itertools.accumulate(map(len, hints)))


def open_signature(p, mu, z, hints):
    """Return the signature for `open_key` that passes every check but those of range and form."""
    high, low = decompose(times_matrix(p, open_key(p)[:32], z), p.gamma2)
    for row, places in enumerate(hints):
        for place in set(places):
            high[row, place] += 1 if low[row, place] > 0 else -1
    response = encode(p.gamma1 - z, p.gamma1.bit_length())
    return commitment_hash(p, mu, high % p.parts) + response + encode_hints(p, hints)
