"""Does steps to a page, and judges claims about it."""
