"""NTRU's kernels for AVX2 and NEON, which have registers to spare and no gathers."""
