"""Translating text. Nothing here knows of question answering."""
