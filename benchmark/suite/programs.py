"""Finding the SYCL programs in a folder, and how each is built and run."""

import re
from dataclasses import dataclass
from pathlib import Path

RUN = "%{run}"
# lit's words for the same thing, over the years.
SYNONYMS = {
    "%GPU_RUN_PLACEHOLDER": RUN,
    "%{run-unfiltered-devices}": RUN,
    "%GPU_CHECK_PLACEHOLDER": "| FileCheck %s",
    "%{build}": "%clangxx -fsycl %s",
    "%{run-aux}": "",
}
WITHOUT_DIRECTIVES = ["%clangxx -fsycl %s -o %t.out", f"{RUN} %t.out"]

EVERYWHERE = {"gpu", "linux", "opencl", "aspect-fp16", "aspect-fp64", "ocloc", "true"}
# Tests that are older than Xe2 ask for PVC when they need its messages.
FEATURES = {
    "tgllp": EVERYWHERE - {"aspect-fp64"} | {"gpu-intel-gen12"},
    "dg2": EVERYWHERE - {"aspect-fp64"} | {"gpu-intel-dg2"},
    "pvc": EVERYWHERE | {"gpu-intel-pvc", "arch-intel_gpu_pvc"},
    "bmg": EVERYWHERE | {"gpu-intel-pvc", "arch-intel_gpu_bmg_g21"},
}


def holds(condition: str, features: set[str]) -> bool:
    """Evaluates one of lit's boolean expressions."""
    text = re.sub(r"[\w.+=-]+", lambda word: "1" if word[0] in features else "0", condition).replace(" ", "")
    for _ in text:
        for pattern, value in [(r"!0|\(1\)|1&&1", "1"), (r"!1|\(0\)|0&&[01]|1&&0", "0")]:
            text = re.sub(pattern, value, text)
        text = re.sub(r"\(([01|]+)\)", lambda group: str(int("1" in group[1])), text)
    return "1" in text


@dataclass
class Program:
    name: str
    source: Path
    directives: dict[str, list[str]]

    @staticmethod
    def at(source: Path, root: Path) -> "Program | None":
        text = re.sub(r"\\\s*\n\s*// *RUN:", " ", source.read_text(errors="replace"))
        directives: dict[str, list[str]] = {}
        for keyword, rest in re.findall(r"// *(RUN|REQUIRES|UNSUPPORTED|XFAIL):(.*)", text):
            for old, new in SYNONYMS.items():
                rest = rest.replace(old, new)
            directives.setdefault(keyword, []).append(rest.strip())
        if not directives and re.search(r"\bint main\b", text) and "Inputs" not in source.parts:
            directives["RUN"] = WITHOUT_DIRECTIVES
        program = Program(str(source.relative_to(root).with_suffix("")), source, directives)
        return program if program.runs() else None

    def builds(self) -> list[str]:
        lines = self.directives.get("RUN", [])
        return [line for line in lines if RUN not in line and line.startswith(("%clangxx", "ar "))]

    def runs(self) -> list[str]:
        return [line for line in self.directives.get("RUN", []) if RUN in line]

    def is_meant_for(self, device: str) -> bool:
        def met(keyword: str) -> list[bool]:
            conditions = [part for line in self.directives.get(keyword, []) for part in line.split(",")]
            return [holds(condition.replace("*", "true"), FEATURES[device]) for condition in conditions]

        return all(met("REQUIRES")) and not any(met("UNSUPPORTED") + met("XFAIL"))


def find(root: Path) -> list[Program]:
    return [program for source in sorted(root.rglob("*.cpp")) if (program := Program.at(source, root))]
