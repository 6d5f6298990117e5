"""Testing a SAT solver, on formulas that need search."""
