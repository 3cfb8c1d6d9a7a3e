"""What a run or an evaluation writes for people to read."""
