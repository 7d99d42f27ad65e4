"""Translating a set, reviewing its answers and exporting the verified part."""
