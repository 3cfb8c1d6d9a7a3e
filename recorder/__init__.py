"""The growing dataset: harvesting, storing, reviewing, importing and exporting."""
