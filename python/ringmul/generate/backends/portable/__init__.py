"""Plain C99, for any CPU."""
