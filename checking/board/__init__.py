"""All that checking knows about the board: its cases, its oracle and its known faults."""
