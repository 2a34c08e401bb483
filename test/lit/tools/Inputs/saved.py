"""Usage: saved.py FILE COMMAND...

Runs the command, where `{}` is a copy of the file, saved in each way that people do. All must give the same output.
"""

import subprocess
import sys
from pathlib import Path

source = Path(sys.argv[1])
text, mark = source.read_text(), ";" if source.suffix == ".ll" else "//"
copy = Path("ein Ordner", "mein Kern ü" + source.suffix)
copy.parent.mkdir(exist_ok=True)


def run(saved: bytes) -> tuple[int, bytes, bytes]:
    copy.write_bytes(saved)
    done = subprocess.run([word.format(copy) for word in sys.argv[2:]], check=False, capture_output=True)
    return done.returncode, done.stdout, done.stderr


def commented(comment: str) -> str:
    return "".join(f"{line} {mark} {comment}\n" for line in text.splitlines())


clean = run(text.encode())
assert clean[0] == 0 and clean[1], clean
ways = {
    "CRLF": text.replace("\n", "\r\n").encode(),
    "a byte-order mark": text.encode("utf-8-sig"),
    "no final newline": text.rstrip().encode(),
    "other scripts": commented("größe 大小 размер حجم 🙂\u2028\u0085").encode(),
    "Latin-1": commented("größe à ÿ").encode("latin-1"),
    "all at once": commented("大小").replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
}
for way, saved in ways.items():
    assert run(saved) == clean, (way, run(saved))
for saved in [(start + text).encode(order) for start in ["\ufeff", ""] for order in ["utf-16-le", "utf-16-be"]]:
    status, _, messages = run(saved)
    assert status == 1 and f"'{copy}': it is in UTF-16" in messages.decode(), messages
