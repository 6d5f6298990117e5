"""Program against oracle. `checker.py` runs the steps, and each hands a typed value to the next.

| Step | Module | Gives |
|---|---|---|
| Build | `execution/program.py` | `Build` |
| Find the convention | `conventions.py` | `Fit` |
| Search | `search.py` | `Outcome`, perhaps with a `Failure` |
| Shrink | `shrinking.py` | A smaller `Failure` |
| Explain | `explaining.py` | `Report` |
| Point at the line | `locating.py` | The `Report`, with its `CrashSite` |
"""
