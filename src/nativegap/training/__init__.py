"""Fine-tuning an encoder for extractive question answering, on Lightning."""
