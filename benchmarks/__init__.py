"""Each public module here has a `run()` that times us beside a peer and checks the answers."""
