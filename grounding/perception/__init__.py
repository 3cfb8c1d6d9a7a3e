"""From pixels to the elements of a screen."""
