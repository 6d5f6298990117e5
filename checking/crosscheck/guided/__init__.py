"""The search for a disagreement that follows the branches of a user's code."""
