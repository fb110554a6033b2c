"""The worlds of three public benchmarks, each with its reader and its metric."""
