"""Ways to rank a screen's elements for a phrase."""
