"""Sources of cases, the loop that tests solvers on them, and its report."""
