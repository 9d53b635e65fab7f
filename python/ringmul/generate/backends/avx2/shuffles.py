"""The shuffles of two vectors that bring a layer's pairs into different ones."""

from __future__ import annotations

from ringmul.generate.backends.avx2 import intrinsics as x86
from ringmul.generate.ctext.source import Source, Value
from ringmul.generate.kernels.vector_ntt import Shuffle

Two = tuple[Value, Value]


class Shuffles:
    """All but `halves` stay inside each 128-bit half."""

    def __init__(self, file: Source) -> None:
        def halves(a: Value, b: Value) -> Two:
            return file(x86.PERMUTE_HALVES, a, b, 0x20), file(x86.PERMUTE_HALVES, a, b, 0x31)

        def quarters(a: Value, b: Value) -> Two:
            return file(x86.UNPACK_LOW[64], a, b), file(x86.UNPACK_HIGH[64], a, b)

        def zipped(a: Value, b: Value) -> Two:
            return file(x86.UNPACK_LOW[32], a, b), file(x86.UNPACK_HIGH[32], a, b)

        def unzipped(a: Value, b: Value) -> Two:
            floats = file(x86.AS_FLOATS, a), file(x86.AS_FLOATS, b)
            even, odd = (file(x86.SHUFFLE_FLOATS, *floats, words) for words in (0x88, 0xDD))
            return file(x86.AS_INTEGERS, even), file(x86.AS_INTEGERS, odd)

        self.halves = Shuffle(halves, [0, 2, 1, 3])
        self.quarters = Shuffle(quarters, [0, 4, 2, 6, 1, 5, 3, 7])
        self.zip = Shuffle(zipped, [0, 8, 1, 9, 4, 12, 5, 13, 2, 10, 3, 11, 6, 14, 7, 15])
        self.unzip = Shuffle(unzipped, [0, 2, 8, 10, 4, 6, 12, 14, 1, 3, 9, 11, 5, 7, 13, 15])
