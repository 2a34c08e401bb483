//! Intel's assembler, as the judge of text and bytes.

use std::{fs, path::Path, process::Command, sync::LazyLock};

use genx_device::Generation;
use genx_isa::Isa;
use tempfile::TempDir;

fn run(isa: Isa, flags: &[&str], input: &[u8]) -> Vec<u8> {
    static OCLOC: LazyLock<String> = LazyLock::new(|| {
        // The execution tests, which lie elsewhere, use this file too.
        let mut places = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|it| it.join("scripts/current-ocloc"));
        let script = places.find(|script| script.exists()).unwrap();
        String::from_utf8(Command::new(script).output().unwrap().stdout).unwrap()
    });
    let platform = match isa.generation() {
        Generation::Gen9 | Generation::XeLp => "-p=12p1",
        Generation::XeHpg | Generation::XeLpg => "-p=xehpg",
        Generation::XeHpc => "-p=xehpc",
        Generation::Xe2 => "-p=2",
        Generation::Xe3 => "-p=3",
    };
    let folder = TempDir::with_prefix("genx-").unwrap();
    fs::write(folder.path().join("in"), input).unwrap();
    let mut command = Command::new(Path::new(OCLOC.trim_end()).with_file_name("iga64"));
    let output = command.arg(platform).args(flags).args(["in", "-o", "out"]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read(folder.path().join("out")).unwrap()
}

pub fn assemble(isa: Isa, flags: &[&str], text: &str) -> Vec<u8> {
    run(isa, &[&["-a"], flags].concat(), text.as_bytes())
}

/// One line for each instruction, without comments and with single spaces.
pub fn disassemble(isa: Isa, code: &[u8]) -> Vec<String> {
    let text = String::from_utf8(run(isa, &["-d", "-Xprint-hex-floats", "-Xno-print-bfnexprs"], code)).unwrap();
    let words = text.lines().map(|line| line.split("//").next().unwrap().split_whitespace().collect::<Vec<_>>());
    words.map(|words| words.join(" ")).filter(|line| !line.is_empty() && !line.ends_with(':')).collect()
}

#[track_caller]
pub fn assert_same_code(isa: Isa, ours: &[u8], intels: &[u8]) {
    for (offset, instruction) in isa.instructions(ours) {
        let instruction = instruction.unwrap();
        let bytes = offset as usize..(offset + instruction.bytes()) as usize;
        assert_eq!(ours[bytes.clone()], intels[bytes], "{isa:?}: {}", isa.display(&instruction, offset));
    }
}
