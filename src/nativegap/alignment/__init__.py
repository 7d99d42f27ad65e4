"""Carrying a span from a text to its translation. Nothing here knows of question answering."""
