"""The one typed `Page`, and its two back ends."""
