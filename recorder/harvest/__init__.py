"""Labels pages from their DOM."""
