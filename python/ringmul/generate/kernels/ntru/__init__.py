"""What the NTRU kernels share between instruction sets."""
