"""Prints each link of the manual that leads to no file or no heading, and each page that nothing links to."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings}


def faults():
    unlinked = set(PAGES[1:])
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([^\s:#)]*)(?:#([^\s)]*))?\)", prose(page)):
            target = (page.parent / file).resolve() if file else page
            unlinked -= {target} - {page}
            if not target.exists() or anchor and anchor not in anchors(target):
                yield f"{page.relative_to(ROOT)} links to {file}#{anchor}"
    yield from (f"nothing links to {page.relative_to(ROOT)}" for page in unlinked)


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
