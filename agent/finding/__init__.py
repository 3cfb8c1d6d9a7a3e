"""From a phrase to an element of the live page."""
