"""Holds the stores of a codec to its contract."""

import functools
import itertools
import operator
from collections.abc import Sequence
from typing import Any

from ringmul.check.codec import bits
from ringmul.check.codec.bits import Bit, Word
from ringmul.check.codec.neon import NeonShadow
from ringmul.check.codec.shadow import HALF_BITS, Cursor, Shadow, Store
from ringmul.check.codec.thumb import HeliumShadow, ThumbShadow
from ringmul.check.contracts.codecs import Bounded, Codec, Reader, Sampler
from ringmul.check.errors import Refusal, Site
from ringmul.check.forms import Interval
from ringmul.check.safety.contracts import cases_for
from ringmul.check.safety.contracts.arguments import Arguments
from ringmul.check.safety.core import Image
from ringmul.check.safety.run import core_for, execute, values_of
from ringmul.check.safety.values import Pointer

SHADOWS: dict[str, type[Shadow]] = {
    "armv7m": ThumbShadow,
    "armv7em": ThumbShadow,
    "helium": HeliumShadow,
    "neon": NeonShadow,
}
LARGEST_GROUP = 8  # fields that a sampler judges at once
FARTHEST = 1 << 15  # bytes; a greater offset is taken to be negative


def _by_element(stores: Sequence[Store], offsets: Sequence[Word]) -> dict[int, Store]:
    """Return the last store to each element."""
    found = {}
    for store, offset in zip(stores, map(bits.value_of, offsets), strict=True):
        if offset is None or offset % 2 or offset >= FARTHEST:
            raise Refusal(store.site, "stores to a place that is not known to be an element")
        found[offset // 2] = store
    return found


def _check_elements(codec: Reader | Bounded, shadow: Shadow, length: int) -> Interval:
    for store in shadow.stores:
        if store.steps:
            raise Refusal(store.site, "stores to a place that depends on data")
    stores = _by_element(shadow.stores, [store.offset for store in shadow.stores])

    def is_right(value: Any, field: Any) -> Any:
        assert isinstance(codec, Reader)
        assert codec.meaning
        difference = bits.as_signed(value, codec.element_bits) - codec.meaning(field)
        return difference % codec.modulus == 0

    ranges, halves = [], codec.element_bits // HALF_BITS
    for index in range(length):
        places = range(halves * index, halves * (index + 1))
        if not stores.keys() >= set(places):
            raise Refusal(shadow.site, f"returns without writing coefficient {index}")
        value, site = bits.joined([stores[k].value for k in places]), stores[places[0]].site
        if isinstance(codec, Reader) and codec.added:
            earlier = bits.joined(shadow.earlier[2 * index : 2 * index + 2])
            if (change := bits.added_to(earlier, value)) is None:
                raise Refusal(
                    site, f"stores coefficient {index}, but not its old value plus a term"
                )
            value = change
        ranges.append(found := bits.signed_range(value))
        if not found.within(codec.within):
            where = f"lies in {list(found)}, not in {list(codec.within)}"
            raise Refusal(site, f"stores coefficient {index}, which {where}")
        if isinstance(codec, Reader):
            field = bits.input_bits(index * (codec.bits + codec.gap), codec.bits)
            if codec.meaning:
                right = bits.apply(is_right, value, field)[0] == 1
            else:
                right = value == bits.resized(field, len(value))
            if not right:
                raise Refusal(site, f"stores coefficient {index}, which is wrong for some field")
    return functools.reduce(Interval.hull, ranges)


class _Sampling:
    """Each step of the end pointer covers a group of fields, and is tried for all their verdicts.
    Nothing is stored below the pointer, so what a step has passed stays as it is."""

    def __init__(self, codec: Sampler) -> None:
        starts = range(0, codec.length * codec.bits, codec.bits)
        self.fields = [bits.resized(bits.input_bits(k, codec.bits), HALF_BITS) for k in starts]
        bound = bits.constant(codec.bound, HALF_BITS)
        self.kept, self.dropped = (
            [bits.apply(compare, field, bound)[0] for field in self.fields]
            for compare in (operator.lt, operator.ge)
        )

    def group(self, first: int, step: Word) -> range:
        used: set[Bit] = set(bits.sources(step))
        judged = [k for k, kept in enumerate(self.kept) if used & {kept, self.dropped[k]}]
        return range(first, min(max(judged, default=0) + 1, first + LARGEST_GROUP))

    def check(self, group: range, stores: Sequence[Store], step: Word, site: Site) -> None:
        for verdicts in itertools.product((0, 1), repeat=len(group)):
            assumed: dict[Bit, int] = {}
            for k, verdict in zip(group, verdicts, strict=True):
                assumed[self.kept[k]], assumed[self.dropped[k]] = verdict, 1 - verdict
            given, wanted = bits.Assuming(assumed), list(itertools.compress(group, verdicts))
            found = _by_element(stores, [given(store.offset) for store in stores])
            if bits.value_of(given(step)) != 2 * len(wanted):
                raise Refusal(
                    site, f"does not then move on by just the kept ones of fields {list(group)}"
                )
            for place, k in enumerate(wanted):
                if place not in found or given(found[place].value) != self.fields[k]:
                    raise Refusal(site, f"does not always append field {k} when it is kept")


def _check_sampler(codec: Sampler, shadow: Shadow) -> Interval:
    end = shadow.held(shadow.core.ARGUMENTS[0])
    if not isinstance(end, Cursor) or end.start != Pointer(shadow.output, 0):
        raise Refusal(shadow.site, "does not return the new end")
    by_step: list[list[Store]] = [[] for _ in end.steps]
    taken = 0
    for store in shadow.stores:
        if not taken <= len(store.steps) < len(end.steps) or (
            store.steps != end.steps[: len(store.steps)]
        ):
            raise Refusal(store.site, "stores somewhere other than at the present end")
        by_step[taken := len(store.steps)].append(store)
    sampling, done = _Sampling(codec), 0
    for step, stores in zip(end.steps, by_step, strict=True):
        group = sampling.group(done, step)
        sampling.check(group, stores, step, stores[-1].site if stores else shadow.site)
        done += len(group)
    if done != codec.length:
        raise Refusal(shadow.site, f"returns after {done} of {codec.length} fields")
    return codec.within


def _prove_case(
    image: Image, name: str, backend: str, codec: Codec, arguments: Arguments
) -> Interval:
    output, source, *_ = values = values_of(arguments)
    assert isinstance(output, Pointer)
    assert isinstance(source, Pointer)
    core = core_for(name, backend)(image, values)
    fields = None if isinstance(codec, Bounded) else source.area
    shadow = SHADOWS[backend](core, output.area, fields)
    execute(core, name, shadow.watch)
    if isinstance(codec, Sampler):
        return _check_sampler(codec, shadow)
    length = codec.length or arguments[-1]
    assert isinstance(length, int)
    return _check_elements(codec, shadow, length)


def prove_codec(image: Image, name: str, backend: str, codec: Codec) -> Interval:
    """Return the range of the coefficients, or raise `Refusal`."""
    cases = cases_for(name, backend)
    return functools.reduce(
        Interval.hull, [_prove_case(image, name, backend, codec, arguments) for arguments in cases]
    )
