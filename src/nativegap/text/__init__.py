"""Spans, words, sentences, and a text paired with its translation."""
