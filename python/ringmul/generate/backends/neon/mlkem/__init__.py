"""ML-KEM's kernels for NEON."""
