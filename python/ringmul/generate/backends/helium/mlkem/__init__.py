"""ML-KEM on Helium, eight 16-bit lanes at a time."""
