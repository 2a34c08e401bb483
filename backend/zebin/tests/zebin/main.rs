//! Round trips of what both `ocloc`s write, and files that are no zebins.

use std::{fs, process::Command, sync::LazyLock};

use genx_diagnostics::ErrorKind;
use genx_zebin::*;
use object::{Object, ObjectSection};

/// What one `ocloc` makes of `kernels.cl`, with debug information where it can.
struct Sample {
    ocloc: String,
    zebin: Zebin,
}

static SAMPLES: LazyLock<[Sample; 2]> = LazyLock::new(|| {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/current-ocloc");
    let current = output_of(&mut Command::new(script)).trim_end().to_owned();
    [("ocloc".to_owned(), "dg2"), (current, "bmg")].map(|(ocloc, device)| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("k.cl"), include_str!("kernels.cl")).unwrap();
        let arguments = ["compile", "-file", "k.cl", "--format", "zebin", "-output", "k", "-output_no_suffix"];
        let options = ["-device", device, "-options", "-cl-std=CL2.0 -cl-kernel-arg-info -g"];
        output_of(Command::new(&ocloc).args(arguments).args(options).current_dir(&folder));
        let bytes = ["k", "k.bin"].into_iter().find_map(|name| fs::read(folder.path().join(name)).ok()).unwrap();
        Sample { ocloc, zebin: Zebin::read(bytes).unwrap() }
    })
});

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

impl Sample {
    /// What the driver's own decoder says of the kernels in a binary.
    fn validate(&self, zebin: &Zebin) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, zebin.bytes()).unwrap();
        let said = output_of(Command::new(&self.ocloc).args(["validate", "-file"]).arg(file.path()));
        said[said.find("Binary is VALID").expect(&said)..].to_owned()
    }
}

fn info_text(zebin: &Zebin) -> String {
    let file = object::File::parse(zebin.bytes()).unwrap();
    String::from_utf8(file.section_by_name(".ze_info").unwrap().data().unwrap().to_vec()).unwrap()
}

/// The file with some of its bytes replaced by as many others.
fn patched(zebin: &Zebin, old: &str, new: &str) -> Vec<u8> {
    let mut bytes = zebin.bytes().to_vec();
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).expect(old);
    bytes[at..][..old.len()].copy_from_slice(new.as_bytes());
    bytes
}

#[test]
fn a_round_trip_changes_nothing_that_the_driver_reads() {
    for sample in &*SAMPLES {
        let written = Zebin::write(sample.zebin.module()).unwrap();
        assert_eq!(written.module(), sample.zebin.module());
        assert_eq!(info_text(&written), info_text(&sample.zebin));
        assert_eq!(sample.validate(&written), sample.validate(&sample.zebin));
        assert_eq!(Zebin::write(written.module()).unwrap().bytes(), written.bytes());
    }
}

#[test]
fn the_model_has_a_field_for_all_that_intel_writes() {
    for Sample { zebin, .. } in &*SAMPLES {
        let text = format!("{:?}", zebin.module());
        assert!(!text.contains("Other("), "{text}");
        assert_eq!(text.matches("unknown: ").count(), text.matches("unknown: Mapping {}").count(), "{text}");
    }
}

#[test]
fn the_fields_say_what_the_source_does() {
    for Sample { zebin, .. } in &*SAMPLES {
        let (module, kernel) = (zebin.module(), zebin.module().kernel("yes").unwrap());
        assert_eq!(kernel.execution_env.required_work_group_size, Some([16, 1, 1]));
        assert_eq!(kernel.inline_samplers[0].filtermode, SamplerFilter::Nearest);
        let argument = |index| kernel.payload_arguments.iter().find(|each| each.arg_index == Some(index)).unwrap();
        assert_eq!(argument(1).addrspace, Some(AddressSpace::Local));
        assert_eq!(argument(2).access_type, Some(AccessType::ReadOnly));
        assert_eq!((&argument(3).arg_type, argument(3).size), (&PayloadKind::ByValue, 4));
        let private = module.kernel("private_array").unwrap();
        assert!(private.thread_bytes(MemoryKind::Scratch) + private.thread_bytes(MemoryKind::Global) >= 4096);

        let globals = module.globals().unwrap();
        let global = |name: &str| globals.iter().find(|global| global.name == name).unwrap();
        assert_eq!(global("table").image(), [1, 2, 3, 4].map(i32::to_le_bytes).as_flattened());
        assert_eq!(global("zeros").image(), [0; 400]);
        assert_eq!(global("where").pointers[0].target, "counter");
    }
}

#[test]
fn unknown_keys_and_words_survive() {
    let sample = &SAMPLES[1];
    let bytes = patched(&sample.zebin, "has_printf_calls: true", "from_the_future: [1,a]");
    let bytes = patched(&Zebin::read(bytes).unwrap(), "global_id_offset", "some_new_payload");
    let written = Zebin::write(Zebin::read(bytes).unwrap().module()).unwrap();
    let text = info_text(&written);
    assert!(text.contains("\n      from_the_future: [ 1, a ]\n") && text.contains(" some_new_payload\n"), "{text}");

    let mut module = sample.zebin.module().clone();
    let nested = "{ a: [{ b: [[1], {}], c: { d: -2.5 } }, { e: null }], 'f: g': [], h: ['x, y', true, 'true'] }";
    module.info.kernels[0].unknown = serde_yaml_ng::from_str(nested).unwrap();
    module.sections.push(Section::new(".new", SectionKind::Other(0xff00_0099), b"kept".into()));
    module.notes.push(CompatibilityNote { kind: NoteKind::Other(99), bytes: b"odd".into() });
    assert_eq!(Zebin::write(&module).unwrap().module(), &module);
}

#[test]
fn names_stay_text() {
    let awkward =
        ["true", "null", "1e3", ".5", "-", "- a", "a ", "it's", "a: #b", "k$0\"x", "größe\"\\", "\n\u{85}\u{2028}", ""];
    for name in awkward {
        let mut module = ZeModule::default();
        module.info.version = "1.0".into();
        module.info.kernels.push(KernelInfo { name: name.into(), ..KernelInfo::default() });
        module.sections.push(Section::of_kernel(name, vec![0; 16]));
        assert_eq!(Zebin::write(&module).unwrap().module(), &module, "{name:?}");
    }
}

#[test]
fn exported_symbols_go_last_and_keep_their_relocations() {
    let (sample, mut module) = (&SAMPLES[1], SAMPLES[1].zebin.module().clone());
    module.symbols.push(ElfSymbol { name: "late".into(), binding: SymbolBinding::Local, ..module.symbols[0].clone() });
    let targets = |module: &ZeModule| -> Vec<_> {
        let relocations = module.sections.iter().flat_map(|section| &section.relocations);
        relocations.map(|relocation| module.symbols[relocation.symbol].clone()).collect()
    };
    let written = Zebin::write(&module).unwrap();
    assert!(written.module().symbols.is_sorted_by_key(|symbol| symbol.binding != SymbolBinding::Local));
    assert_eq!(targets(written.module()), targets(&module));
    assert_eq!(sample.validate(&written), sample.validate(&sample.zebin));
}

#[test]
fn a_foreign_or_damaged_file_is_refused_with_its_cause() {
    use ErrorKind::*;
    let zebin = &SAMPLES[1].zebin;
    let with = |at: usize, byte| {
        let mut bytes = zebin.bytes().to_vec();
        bytes[at] = byte;
        bytes
    };
    let cases = [
        (vec![], BadInput, "it is not an ELF file"),
        (fs::read("/bin/sh").unwrap(), BadInput, "not a zebin for an Intel GPU"),
        (with(4, 1), Unsupported, "it is an ELF file of 32 bits"),
        (zebin.bytes()[..1000].to_vec(), BadInput, "it is damaged: "),
        (
            patched(zebin, "grf_count:       128", "grf_count:       all"),
            BadInput,
            "execution_env.grf_count: invalid type",
        ),
        (patched(zebin, "simd_size:", "simd_wide:"), BadInput, "missing field `simd_size`"),
        (patched(zebin, "version:         '1.", "version:         '2."), Unsupported, "has version '2."),
        (patched(zebin, "name:            yes", "name:            not"), BadInput, "it has no code for kernel 'not'"),
    ];
    for (bytes, kind, message) in cases {
        let refusal = Zebin::read(bytes).unwrap_err();
        assert!(refusal.kind == kind && refusal.message.contains(message), "{message}: {refusal:?}");
    }
    let mut module = zebin.module().clone();
    module.symbols.clear();
    assert_eq!(Zebin::write(&module).unwrap_err().message, "it names a symbol that it lacks");
}

#[test]
fn random_damage_gives_an_error_or_a_module_that_can_be_written() {
    let (mut rng, mut outcomes) = (fastrand::Rng::with_seed(1), [0; 2]);
    for Sample { zebin, .. } in SAMPLES.iter().cycle().take(1000) {
        let mut bytes = zebin.bytes().to_vec();
        // The tables are at the end.
        let start = if rng.bool() { 0 } else { bytes.len() - 2500 };
        for _ in 0..rng.u32(1..4) {
            let at = rng.usize(start..bytes.len());
            bytes[at] = rng.choice([0, 1, 0x80, 0xff, bytes[at] ^ 4]).unwrap();
        }
        let read = Zebin::read(bytes);
        outcomes[usize::from(read.is_ok())] += 1;
        if let Ok(read) = read {
            assert_eq!(Zebin::write(read.module()).unwrap().module().info, read.module().info);
            assert!(read.module().globals().err().is_none_or(|refusal| refusal.kind == ErrorKind::Limit));
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
