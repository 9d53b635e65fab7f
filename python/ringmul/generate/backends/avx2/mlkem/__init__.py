"""ML-KEM's kernels for AVX2."""
