"""Looking for wrong answers, from solvers and from programs."""
