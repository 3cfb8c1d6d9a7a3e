"""Pixels and words in, a box out."""
