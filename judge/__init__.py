"""Testing programs. `checker.py` runs these steps, and each adds to the program's `Report`.

| Step | Module |
|---|---|
| Build it | `execution/building.py` |
| Find its convention | `conventions.py` |
| Search for a failure, by the puzzle's `TestPlan` | `search.py` |
| Shrink the failure, confirm it, and find its cause and its line | `failures.py` |
"""
