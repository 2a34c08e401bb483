"""Usage: interrupt.py PATTERN COMMAND...

For each signal, runs the command, waits for a file that matches the pattern, and sends the signal. The command must die
of it in silence and leave the current folder as it was. If it writes a file `children`, those processes must end.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

from processes import check_ended, wait_until

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def contents() -> dict[Path, bytes]:
    return {path: path.read_bytes() if path.is_file() else b"" for path in Path().rglob("*")}


def interrupt(signals: list[signal.Signals], to_group: bool = False, wrapper: tuple[str, ...] = ()) -> None:
    before, children = contents(), Path("children")
    process = subprocess.Popen(
        ["env", "--default-signal", f"TMPDIR={Path('tmp').absolute()}", *wrapper, *sys.argv[2:]],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        wait_until(lambda: any(file.stat().st_size for file in Path().glob(sys.argv[1])), "the command is at work")
        for number in signals:
            (os.killpg if to_group else os.kill)(process.pid, number)
        _, messages = process.communicate(timeout=60)
    finally:
        process.kill()
    assert (process.returncode, messages) == (-signals[-1], b""), (signals, process.returncode, messages)
    if children.exists():
        check_ended(children)
        children.unlink()
    assert contents() == before, (signals, set(contents()) ^ set(before))


for number in SIGNALS:
    interrupt([number])
# As a terminal sends it.
interrupt([signal.SIGINT], to_group=True)
interrupt([signal.SIGHUP, signal.SIGTERM], wrapper=("nohup",))
