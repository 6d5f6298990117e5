"""What the judge knows about the board."""
