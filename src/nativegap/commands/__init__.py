"""The commands: the only place that sees Hydra."""
