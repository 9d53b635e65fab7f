"""NTRU on AVX2."""
