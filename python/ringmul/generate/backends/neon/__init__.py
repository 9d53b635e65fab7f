"""Lowerings to AArch64 machine code."""
