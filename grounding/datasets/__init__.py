"""Labelled data, and figures on it."""
