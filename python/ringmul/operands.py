"""Turns what `Ring.multiply` is given into an array of an integer type, constant term first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringmul.algebra.ring import QuotientRing, RingError

Array = NDArray[Any]
DOUBLE_BITS = 53


def _flint_type(value: object) -> str:
    """The name of a python-flint type, which need not be installed; else empty."""
    return type(value).__name__ if type(value).__module__.startswith("flint.") else ""


def _is_row(item: object) -> bool:
    if isinstance(item, np.ndarray):
        return item.ndim > 0
    return hasattr(item, "__len__") and not isinstance(item, str)


@dataclass(frozen=True)
class Operand:
    ring: QuotientRing
    name: str  # for errors

    def integers(self, value: Any) -> Array:
        array = self._array(value)
        if array.ndim == 0:
            raise self._error(f"must be a sequence or an array, not {type(value).__name__}")
        if array.shape[-1] != self.ring.n:
            rows = " in each row" if array.ndim > 1 else ""
            raise self._error(
                f"has {array.shape[-1]} coefficients{rows}; "
                f"{self.ring.polynomial} needs {self.ring.n}"
            )
        return array

    def _error(self, cause: str) -> RingError:
        return RingError(f"{self.name} {cause}")

    def _array(self, value: Any) -> Array:
        if isinstance(value, np.ndarray):
            if np.ma.is_masked(value):
                raise self._error("has masked coefficients")
            return self._exact(np.asarray(value))
        if (coefficients := self._of_polynomial(value)) is not None:
            return self._padded(self._array(coefficients))
        if _flint_type(value).endswith("_mat"):
            value = value.tolist()
        if isinstance(value, Sequence) and len(value) and _is_row(value[0]):
            return self._stacked([self._array(row) for row in value])
        try:
            array = np.asarray(memoryview(value) if isinstance(value, bytes) else value)
        except ValueError:
            raise RingError(f"the rows of {self.name} differ in length") from None
        # NumPy would round a mixture such as -1 and 2^63 to floats.
        is_mixture = array.dtype.kind == "f" and isinstance(value, Sequence)
        return self._exact(np.array(value, object) if is_mixture else array)

    def _of_polynomial(self, value: Any) -> Any:
        """The coefficients of another library's polynomial, which has no leading zeros."""
        if isinstance(value, np.poly1d):
            return value.coeffs[::-1]
        if _flint_type(value).endswith("_poly"):
            self._check_modulus(value)
            return value.coeffs()
        if type(value).__module__.startswith("numpy.polynomial."):
            if not isinstance(value, np.polynomial.Polynomial) or value.mapparms() != (0, 1):
                raise self._error("is no series in the powers of x; its convert method makes one")
            return value.coef
        return None

    def _padded(self, coefficients: Array) -> Array:
        n = self.ring.n
        if coefficients[n:].any():
            degree = np.flatnonzero(coefficients)[-1]
            raise self._error(f"has degree {degree}; in {self.ring.polynomial} the most is {n - 1}")
        return np.pad(coefficients[:n], (0, n - len(coefficients[:n])))

    def _stacked(self, rows: list[Array]) -> Array:
        if len({row.shape for row in rows}) > 1:
            raise RingError(f"the rows of {self.name} differ in length")
        if np.result_type(*{row.dtype for row in rows}).kind == "f":  # uint64 beside a signed type
            rows = [self._exact(row.astype(object)) for row in rows]
        return np.stack(rows)

    def _exact(self, array: Array) -> Array:
        if array.dtype.kind in "iu" or array.ndim == 0:
            return array
        if array.dtype.kind == "b":
            return array.view(np.uint8)
        if array.dtype.kind == "f":
            exact = 2.0 ** min(np.finfo(array.dtype).nmant + 1, DOUBLE_BITS)
            if not np.all((np.rint(array) == array) & (np.abs(array) < exact)):
                raise self._error("has a float that is not an exact integer")
            return array.astype(np.int64)
        if array.dtype.kind != "O":
            raise self._error(f"must hold integers, not {array.dtype.name}")
        reduced = [self._integer(value) % self.ring.q for value in array.flat]
        return np.array(reduced, np.int64).reshape(array.shape)

    def _integer(self, value: Any) -> int:
        if isinstance(value, int):
            return value
        if isinstance(value, float) and value.is_integer() and abs(value) < 2.0**DOUBLE_BITS:
            return int(value)
        if isinstance(value, float | np.floating) or (
            isinstance(value, np.ndarray) and not value.ndim
        ):
            return int(self._array(np.ma.atleast_1d(value)).item())
        if _flint_type(value) in ("nmod", "fmpz_mod"):
            self._check_modulus(value)
            return int(value)
        if hasattr(value, "__index__") or (_flint_type(value) == "fmpq" and value.q == 1):
            return int(value)
        raise self._error(f"must hold integers, not {type(value).__name__}")

    def _check_modulus(self, value: Any) -> None:
        """A residue has one value modulo q only if q divides its modulus."""
        if _flint_type(value) == "fmpz_mod":  # it has no method for that
            modulus = int(value * 0 - 1) + 1
        else:
            modulus = int(value.modulus()) if hasattr(value, "modulus") else 0
        if modulus % self.ring.q:
            raise self._error(f"is modulo {modulus}, but the ring is modulo {self.ring.q}")
