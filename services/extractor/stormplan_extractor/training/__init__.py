"""Training, export and evaluation of the tagger; needs the `train` extra."""
