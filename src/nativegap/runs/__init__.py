"""Evaluations, the folders that record them, and their mirror in W&B."""
