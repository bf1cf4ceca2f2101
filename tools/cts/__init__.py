"""Runs a build of the Khronos OpenGL CTS. docs/testing.md says how to use it."""
