"""Run `/usr/lib/llvm-22/bin/lit test/lit` after `cargo build`.

`-Dbin=DIR` names the tools' folder, if it is not target/debug.
The tests of the C library run if cargo has built it, as `--workspace --lib` does.
`-Dcurrent_ocloc=$(scripts/current-ocloc)` adds the tests that need a newer ocloc than Debian 12's.
"""

import os
from pathlib import Path

import lit.formats  # type: ignore

config, parameters = globals()["config"], globals()["lit_config"].params
here = Path(__file__).resolve().parent
root = here.parent.parent
tools = Path(parameters.get("bin", root / "target/debug")).resolve()

config.name = "genx"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".ll", ".visaasm", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(tools / "lit")
config.environment["PATH"] = os.pathsep.join([str(tools), "/usr/lib/llvm-22/bin", os.environ["PATH"]])
config.environment |= {name: os.environ[name] for name in os.environ if name.startswith(("CARGO_HOME", "RUSTUP_"))}

# Debian's Python is the one that has Debian's NumPy.
config.substitutions += [("%examples", f"'{root}/examples'"), ("%python", "/usr/bin/python3")]
config.substitutions += [("%runtime", f"'{tools}/deps/libgenx_runtime.so'"), ("%bin", f"'{tools}'")]
config.substitutions.append(("%root", f"'{root}'"))
if (tools / "libgenx_c.a").exists():
    config.available_features.add("c-library")
if current_ocloc := parameters.get("current_ocloc"):
    config.available_features.add("current-ocloc")
    config.substitutions.append(("%current_ocloc", f"'{current_ocloc}'"))
