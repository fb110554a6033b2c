"""Public messages in the record: their clusters, what they propose, and their erasure."""
