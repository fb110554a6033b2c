"""Trees of qualitatively constrained functions, after Šuc and Bratko."""
