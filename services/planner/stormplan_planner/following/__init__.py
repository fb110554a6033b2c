"""Orders in words: following instructions by aligning them with a plan."""
