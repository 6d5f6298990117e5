"""Building and running somebody's program, under limits. Nothing here knows a puzzle."""
