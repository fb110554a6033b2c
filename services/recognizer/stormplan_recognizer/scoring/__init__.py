"""From events and alignments to probabilities."""
