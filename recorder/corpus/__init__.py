"""Builds the training corpus: real pages, templates and generated pages."""
