"""Tools for testing and measuring Tessera. The commands in scripts/ start them."""
