"""NTRU on Helium."""
