"""Scalar kernels for the Cortex-M3 and Cortex-M4. None needs an FPU."""
