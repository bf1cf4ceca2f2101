"""Checks real programs against llvmpipe. docs/programs.md lists them."""
