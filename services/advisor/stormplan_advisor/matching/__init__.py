"""Which passages of a retelling tell which segments of its exemplar."""
