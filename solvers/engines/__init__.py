"""Engines that solve a CP-SAT model, a CNF or an exact cover, and know no puzzle."""
