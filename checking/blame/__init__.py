"""Finding the lines of a user's code that are at fault."""
