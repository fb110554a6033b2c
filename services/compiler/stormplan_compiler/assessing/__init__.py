"""From a situation to the most severe level whose start condition it meets."""
