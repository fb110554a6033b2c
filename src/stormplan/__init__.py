"""Typhoon plans in, validated response plans out."""
