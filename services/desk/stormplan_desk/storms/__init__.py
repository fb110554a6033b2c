"""Storms and official alerts in the record."""
