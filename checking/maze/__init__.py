"""All that checking knows about the maze: its cases, its oracle and its known faults."""
