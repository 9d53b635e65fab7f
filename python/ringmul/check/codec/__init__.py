"""Proves what the routines that unpack and sample coefficients leave, bit by bit.

The safety pass supplies the path and the pointers. Beside it, each bit of data is followed as a
truth table over the input bits on which it depends.
"""
