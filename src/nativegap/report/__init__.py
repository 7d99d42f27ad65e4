"""Pairing runs, and showing what the statistics say of them."""
