"""Runs steps from pytest, step files and Gherkin."""
