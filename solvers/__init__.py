"""The solver interface, the registry, and everything that solves."""
