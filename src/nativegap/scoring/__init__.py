"""Exact match and F1."""
