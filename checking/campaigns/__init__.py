"""Long jobs, cut into shards that run anywhere and resume."""
