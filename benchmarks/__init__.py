"""Benchmarks, each beside its peer; run them with `make bench`."""
