"""Running a program's command lines, in a folder of its own."""

import os
import re
import shlex
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from comparison.commands import Failure

from .programs import RUN, Program

BUILD_SECONDS = 900


@dataclass
class Shell:
    program: Program
    folder: Path
    dpcpp: Path

    def run(self, lines: list[str], words: dict[str, str], log: str, seconds: int) -> str:
        """Returns all that the lines print, which is also kept in `log`."""
        paths = {
            "%s": self.program.source,
            "%S": self.program.source.parent,
            "%t": self.folder / "a",
            "%T": self.folder,
        }
        words = words | {word: shlex.quote(str(path)) for word, path in paths.items()}
        script = re.sub("|".join(map(re.escape, words)), lambda word: words[word[0]], "\n".join(lines))
        environment = os.environ | {
            "PATH": f"{self.dpcpp}/bin:{os.environ['PATH']}:/usr/lib/llvm-22/bin",
            "LD_LIBRARY_PATH": f"{self.dpcpp}/lib",
        }
        with (self.folder / log).open("w") as output:
            command = ["bash", "-eo", "pipefail", "-c", script]
            child = subprocess.Popen(
                command,
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                status = child.wait(seconds)
            except (subprocess.TimeoutExpired, KeyboardInterrupt) as cause:
                os.killpg(child.pid, signal.SIGKILL)
                child.wait()
                raise (Failure(f"took over {seconds} s") if isinstance(cause, Exception) else cause) from None
        printed = (self.folder / log).read_text(errors="replace")
        if status:
            causes = re.findall(r"(?im)^.*\berror: .*", printed) or printed.strip().splitlines()[-1:]
            raise Failure(f"status {status}: {''.join(causes[:1])[-240:]}")
        return printed

    def build(self, flags: str) -> None:
        """Builds once for these flags, and remembers a failure too."""
        self.folder.mkdir(parents=True, exist_ok=True)
        stamp = self.folder / "built"
        is_current = stamp.exists() and stamp.stat().st_mtime > self.program.source.stat().st_mtime
        if not is_current or stamp.read_text().splitlines()[0] != flags:
            # icpx's default lets it change the results that the programs compute for reference.
            lines = [line + f" {flags}" * line.startswith("%clangxx") for line in self.program.builds()]
            try:
                self.run(lines, {"%clangxx": "icpx -fp-model=precise -w"}, "build.log", BUILD_SECONDS)
                stamp.write_text(f"{flags}\n")
            except Failure as failure:
                stamp.write_text(f"{flags}\n{failure}\n")
        for reason in stamp.read_text().splitlines()[1:]:
            raise Failure(reason)

    def launch(self, launcher: list[str], log: str, seconds: int) -> str:
        return self.run(self.program.runs(), {RUN: f"{shlex.join(launcher)} -- env"}, log, seconds)
