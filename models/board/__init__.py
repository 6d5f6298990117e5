"""The exact-cover model of a tiling, for three engines."""
