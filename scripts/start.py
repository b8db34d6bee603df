"""Install Crosswire, put its plugin in a vault, and run the sidecar there until Ctrl+C."""

import argparse
import shutil
import sys
from contextlib import suppress
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[1])

from scripts.checkout import PROGRAMS, ROOT, run, set_up

EXAMPLE = ROOT / "example-vault"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", nargs="?", type=Path, help="a folder of notes (default: a copy of the example vault)")
    given: Path | None = parser.parse_args().vault
    if given and not given.is_dir():
        parser.error(f"{given} is not a folder")
    set_up(for_development=False)
    run("npm", "run", "--silent", "build")

    vault = (given or EXAMPLE).resolve()
    if not given and not EXAMPLE.exists():
        shutil.copytree(ROOT / "scripts/example-vault", EXAMPLE, copy_function=shutil.copyfile)
        # Without a repository of its own, its plans would be about this checkout's code.
        if shutil.which("git"):
            run("git", "init", "--quiet", EXAMPLE)
    run("crosswire", "install", vault)
    activate = PROGRAMS / ("Activate.ps1" if sys.platform == "win32" else "activate")
    print(f'\nFor the `crosswire` command, in another terminal:\n  . "{activate}"\n  cd "{vault}"\n', flush=True)
    with suppress(KeyboardInterrupt):
        run("crosswire", "watch", "--format", "text", "--vault", vault)


if __name__ == "__main__":
    main()
