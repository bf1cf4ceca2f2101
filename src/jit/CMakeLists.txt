# The compiler process.
