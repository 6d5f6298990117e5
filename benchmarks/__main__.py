"""`python -m benchmarks [NAME...]`: run the benchmarks named, or all of them."""

import argparse
import pkgutil
import sys
from importlib import import_module

import benchmarks
from benchmarks import _measure


def main() -> int:
    modules = pkgutil.iter_modules(benchmarks.__path__)
    known = sorted(module.name for module in modules if not module.name.startswith("_"))
    parser = argparse.ArgumentParser("python -m benchmarks", description=benchmarks.__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(known)}")
    names = parser.parse_args().names or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no benchmark is called {unknown[0]}: choose from {', '.join(known)}")
    print(_measure.hardware())
    for name in names:
        _run(name)
    return 1 if _measure.missed else 0


def _run(name: str) -> None:
    module = import_module(f"benchmarks.{name}")
    print(f"\n{name}: {(module.__doc__ or '').partition(chr(10))[0]}", flush=True)
    try:
        module.run()
    except _measure.PeerMissing as absence:
        print(f"  skipped: {absence}")


if __name__ == "__main__":
    sys.exit(main())
