"""The library's functions, which the commands call too. Users import them from `tempter`."""
