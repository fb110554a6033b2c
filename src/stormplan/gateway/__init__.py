"""The service that runs a deployment: its status, tokens and dead messages."""

GATEWAY = "gateway"
