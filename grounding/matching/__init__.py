"""How well each node of a scene answers to a phrase."""
