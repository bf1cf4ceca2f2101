"""Runs a build of the Khronos OpenGL CTS. docs/conformance.md says how to use it."""
