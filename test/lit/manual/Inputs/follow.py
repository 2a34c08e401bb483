"""Usage: follow.py PAGE. Does what a page of the manual shows, in the current folder.

An `mlir` block whose first line names a file is saved. An `sh` block is run, but for the project's own scripts. Each line
of a `text` block must be in the output of the block before it, where `...` stands for anything.
"""

import re
import subprocess
import sys
from pathlib import Path

blocks = re.findall(r"^```(\w+)\n(.*?)^```", Path(sys.argv[1]).read_text(), re.MULTILINE | re.DOTALL)
commands = 0
for (language, body), (next_language, next_body) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
    if language == "mlir" and (name := re.match(r"// (\S+\.mlir)\n", body)):
        Path(name[1]).write_text(body)
    elif language == "sh" and not body.startswith("scripts/"):
        expected = next_body if next_language == "text" else ""
        # Debian's Python is the one that has Debian's NumPy.
        script = f'python3() {{ "{sys.executable}" "$@"; }}\n{body}'
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], capture_output=True, text=True, check=False)
        output = done.stdout + done.stderr
        assert done.returncode == int("error:" in expected), f"{body}exits with {done.returncode}:\n{output}"
        for line in expected.splitlines():
            assert re.search(".*".join(map(re.escape, line.split("..."))), output), f"no `{line}` in:\n{output}"
        commands += 1
assert commands, "the page shows no command"
