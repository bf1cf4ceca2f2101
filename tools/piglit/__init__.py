"""Runs the piglit test suite. docs/testing.md says how to use it."""
