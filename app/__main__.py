"""The `tempter` command."""

import sys


def main() -> None:
    """Run the command line, and exit with its code."""
    try:
        from tempter.cli.main import run  # Inside the guard: Ctrl-C may come while it loads.

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
