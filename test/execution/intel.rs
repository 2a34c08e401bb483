//! Intel's own vector compiler, as an independent source of vISA: it shows what an intrinsic or an instruction means.
//!
//! It reads the LLVM IR of version 14, with typed pointers and fully mangled intrinsic names. So do we.
//! A test writes a [`kernel`] once, and runs what [`both`] compilers make of it.

use std::{collections::BTreeMap, fs, process::Command, sync::LazyLock};

use tempfile::TempDir;

use crate::harness::{self, Device, TestKernel, assemble_with_globals, numbered};

/// A release of `ocloc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    /// Debian 12's, for skl, tgllp, dg2 and pvc.
    Debian,
    /// The one from `scripts/current-ocloc`, for tgllp and all later devices.
    Current,
}

impl Release {
    /// Debian's if it knows the device.
    pub fn of(device: &Device) -> Self {
        if ["skl", "tgllp", "dg2", "pvc"].contains(&device.name) { Self::Debian } else { Self::Current }
    }

    pub fn program(self) -> &'static str {
        static CURRENT: LazyLock<String> = LazyLock::new(|| {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/current-ocloc");
            output_of(&mut Command::new(script)).unwrap().trim_end().to_owned()
        });
        match self {
            Self::Debian => "ocloc",
            Self::Current => &CURRENT,
        }
    }

    /// Its `compile`, which is killed after a minute: on a call that mostly crashes it, it now and then loops for ever.
    pub fn compile_command(self) -> Command {
        let mut command = Command::new("timeout");
        command.args(["--verbose", "--signal=KILL", "60", self.program(), "compile"]);
        command
    }

    /// The vISA that this release makes of a module, or else its log.
    pub fn visa(self, source: &str, device: &Device) -> Result<String, String> {
        self.build(source, device).map(|(visa, _)| visa)
    }

    /// That vISA, and the device binary that has its globals.
    pub fn build(self, source: &str, device: &Device) -> Result<(String, Option<Vec<u8>>), String> {
        let folder = TempDir::with_prefix("genx-").unwrap();
        fs::write(folder.path().join("in.ll"), source).unwrap();
        output_of(Command::new("llvm-as-14").arg("in.ll").current_dir(&folder))?;
        self.dumps(&folder, &["-llvm_input", "-file", "in.bc", "-options", "-vc-codegen"], device)
    }

    /// What reaches the finalizer when this release builds our SPIR-V: our code, and the wrapper's around it.
    #[track_caller]
    pub fn wrapped(self, source: &str, device: &'static Device) -> TestKernel {
        let (folder, ours) = (TempDir::with_prefix("genx-").unwrap(), harness::compile(source, device));
        fs::write(folder.path().join("in.spv"), ours.compiled().spirv().unwrap()).unwrap();
        let options = ours.compiled().build_options();
        let (visa, zebin) =
            self.dumps(&folder, &["-spirv_input", "-file", "in.spv", "-options", &options], device).unwrap();
        // Debian's compiler misnames the local id when it prints a kernel with inline assembly.
        assemble_with_globals(&visa.replace(".implicit_UNDEFINED_5 ", ".implicit_LOCAL_ID "), zebin.as_deref(), device)
    }

    /// The kernels, then the functions, some of which are dumped several times.
    fn dumps(self, folder: &TempDir, input: &[&str], device: &Device) -> Result<(String, Option<Vec<u8>>), String> {
        output_of(
            self.compile_command()
                .args(input)
                .args(["-device", device.product_name(), "--format", "zebin", "-output", "out", "-output_no_suffix"])
                .envs([("IGC_ShaderDumpEnable", "1"), ("IGC_DumpToCurrentDir", "1")])
                .current_dir(folder),
        )?;
        let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let texts = files.filter(|file| file.extension().is_some_and(|it| it == "visaasm")).map(fs::read_to_string);
        let title = |text: &str| {
            let line =
                text.lines().find(|line| line.starts_with(".kernel ") || line.starts_with(".global_function "))?;
            Some((!line.starts_with(".kernel"), line.to_owned()))
        };
        let dumps: BTreeMap<_, _> = texts.map(Result::unwrap).map(|text| (title(&text), text)).collect();
        let zebin = ["out", "out.bin"].into_iter().find_map(|name| fs::read(folder.path().join(name)).ok());
        Ok((dumps.into_values().collect(), zebin))
    }

    /// That vISA, ready for the simulator. Arguments are checked only for their sizes.
    #[track_caller]
    pub fn compile(self, source: &str, device: &'static Device) -> TestKernel {
        match self.build(source, device) {
            Ok((visa, zebin)) => assemble_with_globals(&visa, zebin.as_deref(), device),
            Err(log) => panic!("Intel's compiler ({self:?}) on {}:\n{log}\n{}", device.name, numbered(source)),
        }
    }
}

/// The kernel as Intel compiles it.
#[track_caller]
pub fn compile(source: &str, device: &'static Device) -> TestKernel {
    Release::of(device).compile(source, device)
}

/// The kernel as Intel compiles it, and as we do.
#[track_caller]
pub fn both(source: &str, device: &'static Device) -> [TestKernel; 2] {
    [compile(source, device), harness::compile(source, device)]
}

/// A module with the kernel `@k`, which both compilers read. `rest` has the declarations.
pub fn kernel(parameters: &str, body: &str, rest: &str) -> String {
    module(&format!(
        r#"define dllexport spir_kernel void @k({parameters}) "VCFunction" "VCSLMSize"="0" {{
{body}
ret void
}}
{rest}"#
    ))
}

/// `text` with the target that Intel's compiler asks for.
pub fn module(text: &str) -> String {
    format!(
        r#"target datalayout = "e-p:64:64-p3:32:32-i64:64-n8:16:32:64"
target triple = "spir64-unknown-unknown"
{text}
"#
    )
}

fn output_of(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}; scripts/test installs it"))?;
    let [printed, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if output.status.success() { Ok(printed.into()) } else { Err(format!("{}\n{printed}{errors}", output.status)) }
}
