"""Ways to model a simple path of an exact length."""
