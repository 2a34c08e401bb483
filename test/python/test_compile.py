import json
import pickle
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import genx
import numpy as np
import pytest
from jaxlib.mlir import ir
from kernels import ROOT, SAXPY, source

PROGRAMS = Path(sys.executable).parent
LLVM = "define spir_kernel void @k(ptr addrspace(1) %p) {\n store i32 7, ptr addrspace(1) %p\n ret void\n}"


def tool(name, *arguments, **more):
    return subprocess.run([PROGRAMS / name, *arguments], check=True, stdout=subprocess.PIPE, **more).stdout


def saxpy_works(program):
    x, y = np.arange(1024, dtype="f4"), np.ones(1024, "f4")
    program.run("saxpy", 2.5, x, y, groups=4, threads=4)
    return (y == 2.5 * x + 1).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda: SAXPY,
        SAXPY.read_text,
        lambda: "\ufeff// größer\r\n" + SAXPY.read_text().replace("\n", "\r\n"),
        lambda: bytearray(SAXPY.read_bytes()),
        lambda: tool("genx-opt", SAXPY, "--emit-bytecode"),
        lambda: tool("genx-opt", SAXPY, "--genx-pipeline=device=bmg"),
    ],
)
def test_each_form_of_mlir(make):
    assert saxpy_works(genx.compile(make(), device="bmg"))


@pytest.mark.parametrize("make", [lambda: LLVM, lambda: subprocess.check_output("llvm-as-22", input=LLVM.encode())])
def test_each_form_of_llvm_ir(make):
    result = np.zeros(1, "i4")
    genx.compile(make(), device="pvc").run("k", result)
    assert result[0] == 7


def test_spirv_is_linked_and_specialized(tmp_path):
    subprocess.run(["split-file-22", ROOT / "test/lit/import/spirv.test", tmp_path], check=True)
    for name in ["main", "library"]:
        text = b"".join((tmp_path / part).read_bytes() for part in ["head", name, "types", f"{name}-body"])
        subprocess.run(["spirv-as", "-", "-o", tmp_path / name], input=text, check=True)
    main, library, results = (tmp_path / "main").read_bytes(), tmp_path / "library", []
    for constants in [{}, {7: "i32:-9"}]:
        result = np.array([5], "i4")
        program = genx.compile(main, device="pvc", link=[library], spec_constant=constants)
        program.run(program.kernels[0], result)
        results.append(result[0])
    assert results == [64, 16]


def test_a_module_keeps_the_locations_of_its_front_end():
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        generic = tool("genx-opt", SAXPY, "--mlir-print-op-generic", "--mlir-print-debuginfo").decode()
        program = genx.compile(ir.Module.parse(generic.replace(str(SAXPY), "model.py")), device="pvc")
    assert saxpy_works(program)
    with pytest.raises(genx.RunError) as caught:
        program.run("saxpy", 1, *np.zeros((2, 1024), "f4"), threads=17)
    assert (caught.value.file, caught.value.line) == ("model.py", 9)


def test_the_outputs_are_those_of_the_command_line(tmp_path):
    program = genx.compile(
        SAXPY, device="pvc", registers=256, max_lanes=16, always_fuse=True, finalizer_option="-nocompaction"
    )
    flags = [
        SAXPY,
        "--device=pvc",
        "--registers=256",
        "--max-lanes=16",
        "--always-fuse",
        "--finalizer-option=-nocompaction",
    ]
    translate = ["genx-translate", *flags, "--report", tmp_path / "report.json"]
    assert (program.kernels, program.visa) == (["saxpy"], tool(*translate).decode())
    assert program.report == json.loads((tmp_path / "report.json").read_text())
    assert program.spirv() == tool(*translate, "--emit=spirv")
    assert program.zebin() == tool(*translate, "--emit=zebin")
    assert program.report == json.loads((tmp_path / "report.json").read_text())
    assert "load.ugm" in program.asm()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "device is required"),
        ({"device": "h100"}, "h100.*pvc"),
        ({"device": "pvc", "max_lane": 16}, "no option 'max_lane'; the options are .*max_lanes"),
        ({"device": "pvc", "max_lanes": "many"}, "'many' for 'max_lanes'"),
        ({"device": "pvc", "registers": 100}, "100"),
        ({"device": "pvc", "registers": object()}, "cannot be of type object"),
        ({"device": "pvc", "registers": float("nan")}, "cannot read"),
        ({"device": "pvc", "always_fuse": "yes"}, "always_fuse"),
        ({"device": "pvc", "registers": 128, "large_grf": True}, "large_grf"),
        ({"device": "pvc", "link": SAXPY}, "a list"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(genx.ArgumentError, match=cause):
        genx.compile(SAXPY, **options)


@pytest.mark.parametrize(
    ("text", "kind", "line"),
    [
        (source("", "%x = arith.addi %y, %y : i32"), "bad_input", 3),
        (source("", "\n%heap = memref.alloc() : memref<4xf32>"), "unsupported", 4),
        ("module { " * 100_000, "limit", 1),
    ],
    ids=range(3),
)
def test_an_error_has_its_file_line_and_kind(text, kind, line):
    with pytest.raises(genx.CompileError, match=f"^größe.mlir:{line}:") as caught:
        genx.compile(text, name="größe.mlir", device="pvc")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.kind) == ("größe.mlir", line, kind)


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ("saxpy.mlir", genx.ArgumentError, "pass pathlib.Path"),
        (42, genx.ArgumentError, "not int"),
        (Path("missing.mlir"), FileNotFoundError, "missing.mlir"),
        (Path("/dev/zero"), genx.CompileError, "bytes in a source file"),
        (ROOT / "benchmark/kernels/cl_scan/kernel.cl", genx.CompileError, "does not read OpenCL C"),
        (SAXPY.read_text().encode("utf-16"), genx.CompileError, "UTF-16"),
        ("", genx.CompileError, "no kernel"),
    ],
    ids=range(7),
)
def test_what_is_no_source_is_refused(given, error, cause):
    with pytest.raises(error, match=cause):
        genx.compile(given, device="pvc")


def test_a_spill_is_a_warning_unless_the_registers_can_grow():
    whole = "memref<2560xf32>, vector<2560xf32>"
    body = f"%x = vector.load %a[%c0] : {whole}\ngpu.barrier\nvector.store %x, %b[%c0] : {whole}"
    text = source("%a: memref<2560xf32>, %b: memref<2560xf32>", body)
    with pytest.warns(genx.CompileWarning, match="spill") as caught:
        genx.compile(text, device="pvc")
    assert (caught[0].filename, caught[0].message.file) == (__file__, "<source>")
    assert genx.compile(text, device="pvc", registers="auto").report["registers"] == 256


def test_a_program_can_be_pickled():
    assert saxpy_works(pickle.loads(pickle.dumps(genx.compile(SAXPY, device="dg2"))))


def test_only_binaries_and_cycles_need_another_program(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("GENX_OCLOC", raising=False)
    program = genx.compile(SAXPY, device="ptl")
    assert saxpy_works(program) and tool("genx-translate", SAXPY, "--device=ptl").decode() == program.visa
    for needs_it in [program.zebin, lambda: program.run("saxpy", 1, *np.ones((2, 1024), "f4")).cycles]:
        with pytest.raises(genx.CompileError, match="ocloc.* is not found"):
            needs_it()


def test_the_stub_is_that_which_the_options_give():
    stub = Path(genx.__file__).with_name("options.pyi").read_bytes()
    assert stub == tool("genx-tools", "stub"), "write the output of `genx-tools stub` to options.pyi"


def test_the_wheel_holds_mlir_once_and_the_notices():
    sizes = {file.name: file.size or 0 for file in metadata.files("genx")}
    assert [name for name, size in sizes.items() if size > 1 << 20] == ["genx-tools"]
    assert {"NOTICES", "py.typed"} <= set(sizes)
    assert tool("genx-run", "--version").decode().split()[1] == genx.__version__
