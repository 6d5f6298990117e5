"""Where test cases come from, and how they shrink."""
