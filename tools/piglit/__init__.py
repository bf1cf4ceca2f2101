"""Runs the piglit test suite. docs/conformance.md says how to use it."""
