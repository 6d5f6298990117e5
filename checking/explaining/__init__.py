"""Finding out why the answer is NO. Nothing here has to be trusted."""
