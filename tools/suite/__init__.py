"""What the runners of piglit and of the Khronos CTS share: options, results, known failures and reports."""
