"""The advisor's commands."""
