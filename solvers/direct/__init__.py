"""Fast algorithms that work on the puzzle itself."""
