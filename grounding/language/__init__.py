"""Sentences to typed steps, claims and phrases."""
