"""NTRU's products, division steps and comparisons."""

from collections.abc import Callable

from ringmul.algebra.toeplitz import SPLITS, Layers
from ringmul.generate.backends.armv7m.ntru import divstep as scalar_divstep
from ringmul.generate.backends.armv7m.ntru import exchange as scalar_exchange
from ringmul.generate.backends.armv7m.ntru.product import Pairs
from ringmul.generate.backends.avx2.ntru.kernel import Avx2Writer
from ringmul.generate.backends.avx2.ntru.leaves import PairedColumns
from ringmul.generate.backends.helium.ntru import codec, divstep, exchange
from ringmul.generate.backends.helium.ntru.product import Vectors
from ringmul.generate.backends.neon.ntru.kernel import NeonWriter
from ringmul.generate.backends.neon.ntru.leaves import SchoolbookLeaves, ToeplitzLeaves
from ringmul.generate.kernels.ntru.application.codec import write_codec
from ringmul.generate.kernels.ntru.application.divsteps import write_divsteps
from ringmul.generate.kernels.ntru.application.kernel import V, Writer
from ringmul.generate.kernels.ntru.application.product import TMVP, TOOM, Leaves, Method, Product
from ringmul.generate.kernels.ntru.application.sort import write_sort
from ringmul.generate.kernels.ntru.exchanges import ExchangeLoop, exchange_kernels
from ringmul.generate.kernels.ntru.layers import Machine, product_kernels
from ringmul.generate.machine.code import Function
from ringmul.generate.plan import PlanError
from ringmul.generate.sets import KernelSet, KernelSets


def _layers(splits: list[str], leaf: int) -> Layers:
    if unknown := [name for name in splits if name not in SPLITS]:
        raise PlanError(f"there is no split {unknown[0]}; choose from {', '.join(SPLITS)}")
    return Layers(tuple(map(SPLITS.__getitem__, splits)), leaf)


def _parameter_sets(degrees: list[int], bits: list[int]) -> list[tuple[int, int]]:
    if len(degrees) != len(bits):
        raise PlanError("each degree needs its number of bits")
    return list(zip(degrees, bits, strict=True))


def _kernel_sets(
    machine: Machine, step: Callable[[str, int, int], Function], loop: ExchangeLoop
) -> dict[str, KernelSet]:
    def product(prefix: str, splits: list[str], leaf: int) -> list[Function]:
        return product_kernels(machine, _layers(splits, leaf), prefix)

    def divsteps(prefix: str, words: list[int]) -> list[Function]:
        if any(count % 2 for count in words):
            raise PlanError("a polynomial takes an even number of words")
        return [step(prefix, count, p) for count in words for p in (2, 3)]

    def exchanges(prefix: str) -> list[Function]:
        return exchange_kernels(prefix, loop)

    return {"tmvp": product, "divsteps": divsteps, "exchanges": exchanges}


def _bulk(prefix: str, degrees: list[int], bits: list[int]) -> list[Function]:
    sets = (codec.bulk_kernels(prefix, *one) for one in _parameter_sets(degrees, bits))
    return [codec.copy(f"{prefix}_copy"), *(kernel for one in sets for kernel in one)]


def _wide_product(
    writer: Writer[V], plan: Layers, method: Method, solver: Leaves[V]
) -> list[Function] | str:
    Product(writer, plan, method, solver).write()
    return writer.result()


def _wide_sets(new_writer: Callable[[str], Writer[V]]) -> dict[str, KernelSet]:
    def bulk(prefix: str, degrees: list[int], bits: list[int]) -> list[Function] | str:
        writer = new_writer(prefix)
        for n, width in _parameter_sets(degrees, bits):
            write_codec(writer, n, width)
        return writer.result()

    def divsteps(prefix: str, degrees: list[int]) -> list[Function] | str:
        writer = new_writer(prefix)
        for n in degrees:
            write_divsteps(writer, n)
        return writer.result()

    def sort(prefix: str) -> list[Function] | str:
        writer = new_writer(prefix)
        write_sort(writer)
        return writer.result()

    return {"ntru-bulk": bulk, "divsteps": divsteps, "sort": sort}


def _avx2_tmvp(prefix: str, splits: list[str], leaf: int) -> list[Function] | str:
    return _wide_product(Avx2Writer(prefix), _layers(splits, leaf), TMVP, PairedColumns())


def _neon_tmvp(
    prefix: str, splits: list[str], leaf: int, leaf_splits: list[str]
) -> list[Function] | str:
    inner = _layers(leaf_splits, leaf).splits
    return _wide_product(NeonWriter(prefix), _layers(splits, leaf), TMVP, ToeplitzLeaves(inner))


def _neon_toom(prefix: str, splits: list[str], leaf: int) -> list[Function] | str:
    return _wide_product(NeonWriter(prefix), _layers(splits, leaf), TOOM, SchoolbookLeaves())


KERNEL_SETS: KernelSets = {
    "cortex-a72": _wide_sets(NeonWriter) | {"ntru-tmvp": _neon_tmvp, "ntru-toom": _neon_toom},
    "avx2": _wide_sets(Avx2Writer) | {"tmvp": _avx2_tmvp},
    "cortex-m4": _kernel_sets(Pairs(), scalar_divstep.divstep, scalar_exchange.exchange_loop),
    "cortex-m55": _kernel_sets(Vectors(), divstep.divstep, exchange.exchange_loop)
    | {"ntru-bulk": _bulk},
}
