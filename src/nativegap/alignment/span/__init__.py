"""The span aligner. docs/alignment.md describes the method."""
