"""Usage: processes.py FILE. Checks that the processes whose ids the file lists have ended."""

import sys
import time
from collections.abc import Callable
from pathlib import Path


def wait_until(holds: Callable[[], object], what: str) -> None:
    for _ in range(3000):
        if holds():
            return
        time.sleep(0.02)
    sys.exit(f"gave up waiting until {what}")


def has_ended(process: str) -> bool:
    try:
        # An orphan stays a zombie where nothing reaps it.
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


def check_ended(listing: Path) -> None:
    wait_until(lambda: all(map(has_ended, listing.read_text().split())), "the children have ended")


if __name__ == "__main__":
    check_ended(Path(sys.argv[1]))
