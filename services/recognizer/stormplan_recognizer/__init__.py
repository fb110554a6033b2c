"""Goal recognition: which goal a case is working towards, from its steps so far."""
