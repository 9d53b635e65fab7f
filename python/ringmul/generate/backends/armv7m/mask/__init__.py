"""Masking gadgets; src/mask/gadgets.h states what each does."""
