"""Usage: follow.py [--slow] PAGE... Does what pages of the manual show, each in an empty folder with links to the checkout.

A block whose first line is a comment with only a file's name is saved as that file. Otherwise an `sh` block is run, with
the variables and the folder that the last one left, and a `python` block in the namespace of those before it. Each line
of a `text` block that follows must be in the output, where `...` stands for anything. A block must fail if and only if
that text has `error:` or `Error:`.

`<!-- needs: dpcpp -->` before a block ends the page there, unless DPC++ is installed. `<!-- slow -->` leaves a block to --slow.
"""

import contextlib
import io
import os
import re
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LINKED = ["benchmark", "examples", "scripts"]
BLOCK = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|#|;) ([\w-]+\.\w+)\n")
DPCPP = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "genx/dpcpp/bin/icpx")


class Reader:
    """One who goes through a page, with a shell and an interpreter."""

    def __init__(self):
        self.environment, self.namespace = dict(os.environ), {"__name__": "__main__"}

    def sh(self, script):
        with tempfile.NamedTemporaryFile() as state:
            command = ["bash", "-eo", "pipefail", "-c", f"trap '/usr/bin/env -0 >{state.name}' EXIT\n{script}"]
            done = subprocess.run(
                command, env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
            )
            self.environment = dict(pair.split("=", 1) for pair in os.fsdecode(state.read()).split("\0") if pair)
        os.chdir(self.environment["PWD"])
        return done.returncode != 0, done.stdout + done.stderr

    def python(self, code):
        with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(output):
            try:
                exec(code, self.namespace)  # noqa: S102
            except Exception:  # noqa: BLE001
                return True, output.getvalue() + traceback.format_exc()
        return False, output.getvalue()


def follow(page, runs_slow_blocks):
    reader = Reader()
    for mark, language, body, expected in BLOCK.findall(page):
        assert language not in ("", "bash", "console", "shell"), (
            f"a block needs a language, and `sh` to be run:\n{body}"
        )
        if mark == "needs: dpcpp" and not DPCPP.exists():
            print("the rest is left out: it needs DPC++, which scripts/dpcpp installs")
            return
        if name := FILE_NAME.match(body):
            Path(name[1]).write_text(body)
        elif language in ("sh", "python") and (mark != "slow" or runs_slow_blocks):
            has_failed, output = getattr(reader, language)(body)
            assert has_failed == bool(re.search("[eE]rror:", expected)), f"{body}gives:\n{output}"
            for line in expected.splitlines():
                pattern = ".*".join(map(re.escape, line.strip().split("...")))
                assert re.search(pattern, output), f"no `{line}` in:\n{output}"


if __name__ == "__main__":
    for path in [Path(word).resolve() for word in sys.argv[1:] if word != "--slow"]:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for name in LINKED:
                Path(name).symlink_to(ROOT / name)
            follow(path.read_text(), "--slow" in sys.argv)
