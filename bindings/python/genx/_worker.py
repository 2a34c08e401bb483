"""Has `genx-tools` do a job in a process of its own. `src/message.rs` describes what the two exchange."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import signal
import subprocess
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from ._diagnostics import ArgumentError, Error, error, read_diagnostics

TOOLS = "genx-tools"
COUNT_BYTES = 8
CLEANUP_SECONDS = 2


@functools.cache
def programs() -> Path:
    """The folder of the wheel's programs. Each way of installing puts it in a folder above the package, if not editable."""
    folders = [*(parent / "bin" for parent in Path(__file__).parents), Path(sysconfig.get_path("scripts"))]
    for folder in folders:
        if (folder / TOOLS).is_file():
            return folder
    raise ImportError(f"genx is not installed whole: its program {TOOLS} is missing")


def call(job: str, failure: type[Error], **fields: Any) -> tuple[Any, list[bytes]]:
    """Gives the reply, and the parts that it names. If the job fails, it raises `failure`."""
    request = _encode({job: fields})
    command: list[str | Path] = [programs() / TOOLS, "worker"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as worker:
        assert worker.stdin and worker.stdout
        try:
            parts = _exchange(request, worker.stdin, worker.stdout)
        except BaseException:
            _stop(worker)
            raise
    if not parts:
        # A terminal signals the workers of all threads, and Python itself interrupts only the main one.
        if worker.returncode == -signal.SIGINT:
            raise KeyboardInterrupt
        if worker.returncode == -signal.SIGKILL:
            raise failure(error("genx's process was killed, perhaps for lack of memory", "limit"))
        raise failure(error(f"genx's process has ended with status {worker.returncode}", "bug"))
    reply = json.loads(parts.pop())
    if "Err" in reply:
        [(cause, records)] = reply["Err"].items()
        raise (ArgumentError if cause == "argument" else failure)(read_diagnostics(records))
    return reply["Ok"], parts


def plain(option: Any) -> Any:
    """The value of an option, or a mapping of them, as JSON can hold it."""
    if hasattr(option, "tolist"):
        return option.tolist()
    if isinstance(option, os.PathLike | bytes):
        return os.fsdecode(option)
    if isinstance(option, Mapping):
        return {str(key): plain(value) for key, value in option.items()}
    if isinstance(option, list | tuple | set):
        return list(map(plain, option))
    if isinstance(option, str | int | float | None):
        return option
    raise ArgumentError(error(f"an option cannot be of type {type(option).__name__}"))


def _encode(head: Mapping[str, Any]) -> list[bytes]:
    parts: list[bytes] = []

    def add(part: bytes) -> int:
        parts.append(part)
        return len(parts) - 1

    text = json.dumps(head, default=add)
    return [*parts, text.encode()]


def _exchange(request: list[bytes], to_worker: IO[bytes], from_worker: IO[bytes]) -> list[bytes]:
    """The reply, or nothing if the worker ends before it is whole."""

    def read(length: int) -> bytes:
        if len(data := reader.read(length)) < length:
            raise EOFError
        return data

    def read_count() -> int:
        return int.from_bytes(read(COUNT_BYTES), "little")

    with contextlib.suppress(BrokenPipeError, EOFError), open(from_worker.fileno(), "rb", closefd=False) as reader:
        _write(to_worker, len(request).to_bytes(COUNT_BYTES, "little"))
        for part in request:
            _write(to_worker, len(part).to_bytes(COUNT_BYTES, "little"))
            _write(to_worker, part)
        return [read(read_count()) for _ in range(read_count())]
    return []


def _write(pipe: IO[bytes], data: bytes) -> None:
    """A buffered file would try again when it is closed, and raise over the exception that has ended the job."""
    rest = memoryview(data)
    while rest:
        rest = rest[pipe.write(rest) :]


def _stop(worker: subprocess.Popen[bytes]) -> None:
    """It first gets the time to end `ocloc` and to remove its temporary files."""
    worker.terminate()
    try:
        worker.wait(CLEANUP_SECONDS)
    except subprocess.TimeoutExpired:
        worker.kill()
