"""Kernels for Helium."""
