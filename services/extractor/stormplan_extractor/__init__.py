"""Documents and messages in, duties and triples out."""
