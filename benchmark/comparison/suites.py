"""Running the test files of another project, and counting those that pass."""

import re
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from comparison.commands import Failure


def count_warnings(messages: str) -> list[str]:
    warnings = Counter(re.findall(r"warning: (?:kernel '\w+':? )?(?:\d+ of \d+ )?([^:;,\d\n]*)", messages))
    return [f"{count} x {warning.strip()}" for warning, count in warnings.items()]


def run_all(tests: list[Path], run_test: Callable[[Path], list[str]], jobs: int) -> int:
    """`run_test` raises a `Failure`, or returns what is worth saying about its success. Returns the exit status."""

    def measure(test: Path) -> tuple[bool, str]:
        start = time.monotonic()
        try:
            notes = run_test(test)
        except Failure as failure:
            return False, str(failure)
        return True, ", ".join([f"{time.monotonic() - start:.1f} s", *notes])

    passed: Counter[str] = Counter()
    with ThreadPoolExecutor(jobs) as pool:
        for test, (passes, note) in zip(tests, pool.map(measure, tests), strict=True):
            print(f"{'passes' if passes else 'FAILS '} {test.parent.name}/{test.name}: {note}", flush=True)
            passed[test.parent.name] += passes
    for folder, count in Counter(test.parent.name for test in tests).items():
        print(f"{folder}: {passed[folder]} of {count}")
    print(f"{passed.total()} of {len(tests)} pass")
    return int(passed.total() < len(tests))
