"""Running the compilers and the simulator."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from subprocess import PIPE

TIMEOUT_SECONDS = 300

Command = Sequence[str | Path]


class Failure(Exception):
    """A step went wrong; the message says which and why."""


def run(command: Command, cwd: Path, env: dict[str, str] | None = None) -> str:
    """Runs a command to completion and returns its standard output."""
    return execute(command, cwd, env).stdout


def execute(
    command: Command, cwd: Path, env: dict[str, str] | None = None, given: str = "", seconds: int = TIMEOUT_SECONDS
) -> subprocess.CompletedProcess[str]:
    program = Path(command[0]).name
    try:
        process = subprocess.Popen(
            command, cwd=cwd, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True, errors="replace"
        )
        stdout, stderr = process.communicate(given, seconds)
    except OSError as error:
        raise Failure(f"{program}: {error}") from error
    except subprocess.TimeoutExpired as error:
        process.terminate()  # which lets it end its own children
        raise Failure(f"{program} timed out after {seconds} s") from error
    done = subprocess.CompletedProcess(command, process.returncode, stdout, stderr)
    if done.returncode:
        lines = [line.strip() for line in (done.stdout + done.stderr).splitlines() if line.strip()]
        reason = next((line for line in lines if "error" in line.lower()), lines[-1] if lines else "no message")
        raise Failure(f"{program} exited with {done.returncode}: {reason[:300]}")
    return done


def produce(command: Command, output: Path, env: dict[str, str] | None = None) -> float:
    """Runs a command that must write `output`, in that file's folder; returns the milliseconds it took."""
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    run(command, output.parent, env)
    elapsed = time.perf_counter() - start
    if not output.is_file() or not output.stat().st_size:
        raise Failure(f"{Path(command[0]).name} wrote no {output.name}")
    return 1000 * elapsed
