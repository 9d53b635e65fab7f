"""The three networks of butterflies that compute an NTT or its inverse in place, and their factors.

A position counts coefficients in the array, and a distance is that between a butterfly's inputs.
"""

from __future__ import annotations

from enum import Enum, auto

from ringmul.algebra.ntt import Ntt


class Network(Enum):
    # Cooley-Tukey butterflies down the tree of factors: FIPS 203, Algorithm 9; FIPS 204, 41.
    FORWARD = auto()
    # The inverse by Gentleman-Sande butterflies: Algorithms 10 and 42. Neighbours share a twiddle,
    # but a sum doubles in each layer.
    MIRRORED = auto()
    # The inverse as a cyclic transform by Cooley-Tukey butterflies, and then a twist. Values grow
    # by addition and the first twiddles are 1, but neighbours have different ones.
    CYCLIC = auto()

    def distances(self, ntt: Ntt) -> list[int]:
        """Of the layers, in the order that they run."""
        falling = [ntt.n >> layer for layer in range(1, ntt.layers + 1)]
        return falling if self is Network.FORWARD else falling[::-1]

    def twiddle(self, ntt: Ntt, distance: int, position: int) -> int:
        """Of the butterfly whose lower input is at this position."""
        if self is Network.CYCLIC:
            residue = (position % distance) // ntt.residue_length
            return pow(ntt.psi, -residue * (ntt.n // distance), ntt.modulus)
        node = (ntt.n + position) // (2 * distance)
        return ntt.root(node) if self is Network.FORWARD else ntt.inverse_root(node)

    def twist(self, ntt: Ntt, position: int) -> int:
        """The factor that turns the output of an inverse's layers into a coefficient."""
        exponent = position // ntt.residue_length if self is Network.CYCLIC else 0
        return pow(ntt.psi, -exponent, ntt.modulus) * pow(ntt.residues, -1, ntt.modulus)


def layers_title(first: int, count: int) -> str:
    """For a loop that runs `count` layers after the `first` ones."""
    if count == 1:
        return f"layer {first + 1}"
    return f"layers {first + 1} {'and' if count == 2 else 'to'} {first + count}"
