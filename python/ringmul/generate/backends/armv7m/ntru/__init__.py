"""NTRU on the Cortex-M4."""
