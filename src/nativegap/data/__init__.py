"""Question-answering sets: their examples, files, sources and cards."""
