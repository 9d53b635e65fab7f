"""Lowerings to C with AVX2 intrinsics."""
