"""Triage of messages: informative or not, category, urgency and places."""
