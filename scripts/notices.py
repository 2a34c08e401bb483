#!/usr/bin/python3
"""Usage: notices.py CRATE. Prints the licence notices of all that is linked into that crate's programs."""

import html
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LLVM_NOTICE = Path("/usr/share/doc/libmlir-22-dev/copyright")
NOTICE_NAMES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def output(command: str) -> str:
    return subprocess.run(command.split(), cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def crates() -> Iterator[tuple[str, str]]:
    """Each crate from a registry with each of its notices."""
    tree = output(f"cargo tree --locked --package {sys.argv[1]} --edges normal,no-proc-macro --prefix none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    host = output("rustc --print host-tuple")
    for crate in json.loads(output(f"cargo metadata --locked --format-version 1 --filter-platform {host}"))["packages"]:
        if crate["source"] and (crate["name"], "v" + crate["version"]) in linked:
            title = f"{crate['name']} {crate['version']} ({crate['license']})"
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            texts = [file.read_text("utf-8") for file in files if file.is_file() and is_notice(file)]
            for text in texts or [standard_text(crate["license"])]:
                yield title if texts else f"{title}, by {', '.join(crate['authors']) or crate['repository']}", text


def rust_notice(name: str) -> str:
    return Path(output("rustc --print sysroot").strip(), "share/doc/rust", name).read_text("utf-8")


def standard_text(licence: str) -> str:
    """For a crate whose package has no licence file."""
    return rust_notice(f"licenses/{licence.split(' OR ')[0]}.txt")


def is_notice(file: Path) -> bool:
    return file.name.upper().startswith(NOTICE_NAMES)


def toolchains() -> Iterator[tuple[str, str]]:
    yield "LLVM and MLIR", LLVM_NOTICE.read_text("utf-8")
    page = rust_notice("COPYRIGHT-library.html")
    yield "The Rust standard library", re.sub(r"\n\s*\n", "\n\n", html.unescape(re.sub(r"<[^>]*>", "", page)))


def main() -> None:
    holders = defaultdict(list)
    for title, text in [*toolchains(), *crates()]:
        holders[text.strip()].append(title)
    parts = ["genx is under the licence in LICENSE. Its programs and its library also hold the following."]
    parts += ["\n".join(["=" * 80, *titles, "=" * 80, "", text]) for text, titles in holders.items()]
    sys.stdout.buffer.write(("\n\n".join(parts) + "\n").encode())


if __name__ == "__main__":
    main()
