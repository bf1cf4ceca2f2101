"""Runs the cases of bench/sweep. docs/testing.md says how to use it."""
