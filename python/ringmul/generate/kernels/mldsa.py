"""What ML-DSA's kernel sets share: the ring of FIPS 204, and the bounds of its transforms."""

from ringmul.algebra.ntt import Ntt

N, Q = 256, 8380417
NTT = Ntt(N, Q, 8, 1753)

# Each layer of the forward transform adds a product: about q / 2, but 5 q / 2 on the Cortex-M3.
INTO_FORWARD, OUT_OF_FORWARD = Q - 1, 22 * Q
# 256 such values still sum within a word, so no inverse needs a reduction before its end.
INTO_INVERSE, OUT_OF_INVERSE = Q - 1, Q - 1
