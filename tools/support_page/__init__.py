"""Writes the generated part of docs/support.md."""
