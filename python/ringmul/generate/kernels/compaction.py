"""Tables for rejection sampling. Each has a row for every mask of the eight lanes that are kept."""

from ringmul.generate.kernels.vector_ntt import lanes_of

LANES = 8
MASKS = range(1 << LANES)


def gathering(size: int) -> list[int]:
    """The byte indices that bring the kept lanes, of `size` bytes, to the front."""
    kept = ([lane for lane in range(LANES) if mask >> lane & 1] for mask in MASKS)
    return [byte for lanes in kept for byte in lanes_of([*lanes, *[0] * LANES][:LANES], size)]


def scattering(size: int) -> list[int]:
    """The byte offset of each lane, once the kept ones come first."""
    offsets = []
    for mask in MASKS:
        order = sorted(range(LANES), key=lambda lane: not mask >> lane & 1)
        offsets += [size * order.index(lane) for lane in range(LANES)]
    return offsets


def counts() -> list[int]:
    return [mask.bit_count() for mask in MASKS]
