"""Intervals, tests and reweighting. Nothing here knows of question answering."""
