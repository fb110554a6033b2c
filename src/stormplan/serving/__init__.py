"""Servers: one for a service, and a supervised deployment of them all."""
