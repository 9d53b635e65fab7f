"""C text, written from data."""
