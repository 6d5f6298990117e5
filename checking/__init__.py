"""Generating, comparing, shrinking and certifying, with the solvers that it is handed."""
