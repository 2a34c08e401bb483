"""Checks examples/saxpy.mlir against NumPy. Run it with pytest."""

from pathlib import Path

import genx
import numpy as np
import pytest

SOURCE = Path(__file__).parent.parent / "saxpy.mlir"


@pytest.fixture(scope="module", params=["dg2", "pvc", "bmg"])
def program(request: pytest.FixtureRequest) -> genx.Program:
    return genx.compile(SOURCE, device=request.param)


@pytest.mark.parametrize("a", [0.0, 2.5, -1e20])
def test_it_agrees_with_numpy(program: genx.Program, a: float) -> None:
    x, y = np.random.default_rng(0).standard_normal((2, 1024), dtype=np.float32)
    expected = a * x.astype(np.float64) + y

    # With `strict`, a race or a use of undefined memory fails the test, even if the numbers come out right.
    program.run("saxpy", a, x, y, groups=4, threads=4, strict=True)

    np.testing.assert_allclose(y, expected, rtol=1e-6)


def test_too_many_threads_leave_the_arrays(program: genx.Program) -> None:
    x, y = np.ones((2, 1024), np.float32)
    with pytest.raises(genx.RunError, match="out-of-bounds"):
        program.run("saxpy", 2.5, x, y, groups=5, threads=4)
