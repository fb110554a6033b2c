"""Frozen types and pure logic that services share."""
