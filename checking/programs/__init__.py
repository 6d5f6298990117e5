"""Building, running and judging other people's programs."""
