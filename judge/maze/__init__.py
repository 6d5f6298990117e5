"""What the judge knows about the maze."""
