"""Finding, converting and running pretrained models."""
