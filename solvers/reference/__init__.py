"""The exercises' own algorithms, written to be plainly right."""
