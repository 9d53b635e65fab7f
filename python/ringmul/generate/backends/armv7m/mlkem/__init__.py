"""ML-KEM on the Cortex-M3 and Cortex-M4."""
