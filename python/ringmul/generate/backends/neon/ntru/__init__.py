"""NTRU on NEON."""
