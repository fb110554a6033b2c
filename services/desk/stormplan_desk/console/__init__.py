"""The web console. It knows the record only through the client, as any other caller does."""
