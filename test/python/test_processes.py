"""The interpreter outlives any job, stays free during one, and leaves nothing running."""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import genx
import numpy as np
import pytest
from kernels import ROOT, SAXPY, kernel


def run_for_ever():
    kernel("", "cf.br ^again\n^again: gpu.barrier\ncf.br ^again\n^never:")(step_limit=2**63)


def children(process):
    lists = Path(f"/proc/{process}/task").glob("*/children")
    return [int(child) for each in lists for child in each.read_text().split()]


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except OSError:
        return False


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def busy_worker(process):
    """One that has had a third of a second of CPU."""

    def is_busy(child):
        return is_running(child) and int(Path(f"/proc/{child}/stat").read_text().split()[13]) > 30

    return wait_for(lambda: list(filter(is_busy, children(process))))[0]


def test_another_thread_runs_meanwhile_and_can_interrupt():
    threading.Thread(target=lambda: busy_worker(os.getpid()) and os.kill(os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        run_for_ever()
    assert children(os.getpid()) == []


def test_an_interrupt_ends_ocloc_and_removes_its_files(tmp_path, monkeypatch):
    ocloc, started, temporary = tmp_path / "ocloc", tmp_path / "started", tmp_path / "temporary"
    ocloc.write_text(f"#!/bin/sh\necho $$ >'{started}.new'\nmv '{started}.new' '{started}'\nexec sleep 600\n")
    ocloc.chmod(0o755)
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    program = genx.compile(SAXPY, device="pvc", ocloc=ocloc)
    threading.Thread(target=lambda: wait_for(started.exists) and os.kill(os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        program.zebin()
    assert not is_running(int(started.read_text())) and not list(temporary.iterdir())


@pytest.mark.parametrize(("number", "kind"), [(signal.SIGKILL, "limit"), (signal.SIGABRT, "bug")])
def test_a_worker_that_dies_is_an_exception(number, kind):
    threading.Thread(target=lambda: os.kill(busy_worker(os.getpid()), number)).start()
    with pytest.raises(genx.RunError) as caught:
        run_for_ever()
    assert caught.value.kind == kind


def test_a_worker_ends_with_its_interpreter():
    code = "import test_processes; test_processes.run_for_ever()"
    with subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parent) as python:
        worker = busy_worker(python.pid)
        python.kill()
    wait_for(lambda: not is_running(worker))


def test_threads_share_a_program_and_an_array():
    run = kernel("%out: memref<32xindex>, %i: index", "memref.store %i, %out[%i] : memref<32xindex>")
    out = np.zeros(32, "i8")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda index: run(out, index), range(32)))
    assert out.tolist() == list(range(32))


def test_damaged_sources_give_programs_or_errors():
    bytecode = subprocess.check_output([Path(sys.executable).with_name("genx-opt"), SAXPY, "--emit-bytecode"])
    chance, kinds = random.Random(0), set()
    for whole in [SAXPY.read_bytes(), bytecode, (ROOT / "benchmark/kernels/cl_scan/kernel.spv").read_bytes()] * 15:
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        try:
            genx.compile(damaged, device="pvc")
        except genx.CompileError as error:
            kinds.add(error.kind)
    assert "bad_input" in kinds and "bug" not in kinds
