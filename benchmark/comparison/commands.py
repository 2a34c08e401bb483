"""Running the compilers and the simulator."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

TIMEOUT_SECONDS = 300

Command = Sequence[str | Path]


class Failure(Exception):
    """A step went wrong; the message says which and why."""


def run(command: Command, cwd: Path, env: dict[str, str] | None = None) -> str:
    """Runs a command to completion and returns its standard output."""
    program = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env=env,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(f"{program}: {error}") from error
    if done.returncode:
        lines = [line.strip() for line in (done.stdout + done.stderr).splitlines() if line.strip()]
        reason = next((line for line in lines if "error" in line.lower()), lines[-1] if lines else "no message")
        raise Failure(f"{program} exited with {done.returncode}: {reason[:300]}")
    return done.stdout


def produce(command: Command, output: Path, env: dict[str, str] | None = None) -> float:
    """Runs a command that must write `output`, in that file's folder; returns the milliseconds it took."""
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    run(command, output.parent, env)
    elapsed = time.perf_counter() - start
    if not output.is_file() or not output.stat().st_size:
        raise Failure(f"{Path(command[0]).name} wrote no {output.name}")
    return 1000 * elapsed
