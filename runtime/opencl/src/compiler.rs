//! Has `genx-ocloc` build SPIR-V, or for comparison Intel's `ocloc`.

use std::{
    env,
    fs::{self, File},
    io,
    process::{Command, Stdio},
};

use genx_environment::{COMPILER_VARIABLE, backend};
use genx_ocloc::Ocloc;
use genx_spirv::Specialization;
use genx_system::Temporary;
use genx_visa::Device;

/// SPIR-V that has yet to be built.
#[derive(Clone, Default)]
pub struct Sources {
    pub modules: Vec<Vec<u8>>,
    pub specialization: Specialization,
    /// Those of the steps so far.
    pub options: String,
}

/// The executable, unless it has failed, and what the compiler has said.
pub fn build(sources: &Sources, device: &Device) -> (Option<Vec<u8>>, String) {
    let named = || env::var_os(COMPILER_VARIABLE).filter(|path| !path.is_empty());
    let ours = || named().unwrap_or_else(|| "genx-ocloc".into());
    let (program, format) = match &*backend() {
        "intel" => (Ocloc::find(None).program().into(), "zebin"),
        "machine" => (ours(), "machine"),
        _ => (ours(), "visa"),
    };
    let mut command = Command::new(program);
    command.args(["--format", format]);
    run(&mut command, sources, device)
        .unwrap_or_else(|error| (None, format!("error: cannot run '{}': {error}\n", command.get_program().display())))
}

fn run(command: &mut Command, sources: &Sources, device: &Device) -> io::Result<(Option<Vec<u8>>, String)> {
    let folder = Temporary::folder_with("log", &[])?;
    for (number, module) in sources.modules.iter().enumerate() {
        command.arg("-file").arg(folder.write(&format!("module{number}.spv"), module)?);
    }
    if !sources.specialization.is_empty() {
        let lines = String::from_iter(sources.specialization.iter().map(|(id, bits)| format!("{id}: {bits}\n")));
        command.arg("-spec_const").arg(folder.write("constants", lines.as_bytes())?);
    }
    command.args(["-spirv_input", "-q", "-device", device.product_name(), "-options", &sources.options]);
    command.args(["-output", "out", "-output_no_suffix", "-out_dir"]).arg(folder.path());
    let log = File::create(folder.path().join("log"))?;
    // The libraries that a program needs, such as DPC++'s, are not the compiler's.
    command.env_remove("LD_LIBRARY_PATH").env_remove("LD_PRELOAD");
    let status = command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).status()?;
    let output = ["out", "out.bin"].into_iter().find_map(|name| fs::read(folder.path().join(name)).ok());
    let log = String::from_utf8_lossy(&fs::read(folder.path().join("log"))?).into_owned();
    Ok((output.filter(|_| status.success()), log))
}
