import html
import json
import re
import subprocess
import sys
from pathlib import Path

import genx
import numpy as np
import pytest
from kernels import SAXPY, kernel, source

RACE = ("%out: memref<index>", "%id = gpu.thread_id x\nmemref.store %id, %out[] : memref<index>")
COUNT_DOWN = """%c1 = arith.constant 1 : index
%n = memref.load %rounds[] : memref<index>
scf.for %i = %c0 to %n step %c1 {
  gpu.printf "round %d </td><script>\\n", %i : index
}
memref.store %c0, %rounds[] : memref<index>"""


def test_a_finding_is_a_warning_and_the_run_goes_on():
    out = np.array(9)
    with pytest.warns(genx.FindingWarning, match="^<source>:4:1: warning: data race") as caught:
        result = kernel(*RACE)(out, threads=2)
    [finding] = result.findings
    assert (finding.kind, finding.line, finding.thread, len(finding.notes)) == ("race", 4, (1, 0, 0), 1)
    assert (caught[0].filename, caught[0].message.diagnostic) == (__file__, finding)
    assert out == 1


def test_a_strict_run_fails_and_changes_nothing():
    out = np.array(9)
    with pytest.raises(genx.FindingError, match="error: data race") as caught:
        kernel(*RACE)(out, threads=2, strict=True)
    assert (caught.value.kind, caught.value.line, out) == ("race", 4, 9)


@pytest.mark.parametrize("options", [{"no_checks": True}, {"checks": ["undefined", "barriers"]}, {"checks": "none"}])
def test_checks_can_be_chosen(options):
    assert kernel(*RACE)(np.array(9), threads=2, **options).findings == []


def test_a_fault_has_its_place_and_changes_nothing():
    x, y = np.ones((2, 1024), "f4")
    with pytest.raises(genx.RunError, match="out-of-bounds") as caught:
        genx.compile(SAXPY, device="pvc").run("saxpy", 2, x, y, groups=np.int64(5), threads=np.array([4, 1]))
    assert (caught.value.file, caught.value.line, caught.value.kind) == (str(SAXPY), 9, "bad_input")
    assert (y == 1).all()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("other", {}, "no kernel 'other'; the kernels are: k"),
        (2.5, {}, "the kernel's name"),
        ("k", {"groups": 0}, "for 'groups': expected one to three positive"),
        ("k", {"groups": (1, 1, 1, 1)}, "for 'groups'"),
        ("k", {"threads": 1000}, "at most 64 threads"),
        ("k", {"device": "bmg"}, "no option 'device'"),
    ],
)
def test_a_wrong_launch_is_refused(name, options, cause):
    with pytest.raises(genx.ArgumentError, match=cause):
        genx.compile(source("", ""), device="pvc").run(name, **options)


def test_printed_text_and_a_trace(capfd):
    result = kernel("%rounds: memref<index>", COUNT_DOWN)(np.array(2), trace=True)
    assert re.findall(r"round (\d)", result.printed) == ["0", "1"]
    assert "<source>:4:1: group [0, 0, 0]" in capfd.readouterr().err


def test_the_cycles_are_those_of_the_arguments_as_they_were(tmp_path):
    run, rounds = kernel("%rounds: memref<index>", COUNT_DOWN), np.array(50)
    result = run(rounds)
    assert rounds == 0
    assert result.cycles == run(np.array(50), machine=True).cycles > 10 * run(rounds).cycles

    np.save(tmp_path / "rounds.npy", np.array(50))
    command = [Path(sys.executable).with_name("genx-run"), "-", "--device=pvc", "--machine", "--arg=rounds.npy"]
    text = source("%rounds: memref<index>", COUNT_DOWN)
    subprocess.run([*command, "--stats=stats.json"], input=text.encode(), cwd=tmp_path, check=True)
    assert result.profile.stats == json.loads((tmp_path / "stats.json").read_text())


def test_a_profile_shows_the_source_as_text(tmp_path):
    profile = kernel("%rounds: memref<index>", COUNT_DOWN)(np.array(9)).profile
    assert re.search(r"% .* 6  gpu.printf", repr(profile))
    [page] = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>', profile._repr_html_()).groups()
    assert html.unescape(page).replace("<base href=about:srcdoc>", "") == profile.html
    assert "&lt;script&gt;" in profile.html and "<script>" not in profile.html
    profile.save(tmp_path / "profile.html")
    assert (tmp_path / "profile.html").read_text() == profile.html
