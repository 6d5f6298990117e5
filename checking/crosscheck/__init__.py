"""Solver against solver: finding a case on which they differ, and who is to blame."""
