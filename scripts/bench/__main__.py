"""Run the benchmarks, each in a process of its own. They install their peers, and print Markdown tables."""

import argparse
import subprocess
import sys

from scripts.bench.harness import ROOT, SHARED

BENCHMARKS = (
    "limps",
    "saves",
    "operations",
    "search",
    "retrieval",
    "duplicates",
    "code",
    "traversal",
    "branches",
    "repository",
    "ask",
    "knowledge",
    "team",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if not SHARED.is_dir():
        print(
            f"Some benchmarks need the public corpora, which are not at {SHARED}. Set CROSSWIRE_DATA.", file=sys.stderr
        )
    failed = [
        name for name in names if subprocess.run([sys.executable, "-m", f"scripts.bench.{name}"], cwd=ROOT).returncode
    ]
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
