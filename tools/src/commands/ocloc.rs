//! Takes the place of Intel's `ocloc` for SPIR-V: for icpx ahead of time, and for our OpenCL driver.

use std::{env, ffi::OsString, path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use genx_driver::{Device, Diagnostic, Diagnostics, Linking, Ocloc, Target};
use genx_opencl::{Executable, archive};

use crate::{Result, build_options::BuildOptions, compiling, files, help, interrupt};

/// Compiles SPIR-V with the command line of Intel's ocloc. As there, an option may have one dash
#[derive(Parser)]
#[command(name = "genx-ocloc", version, rename_all = "snake_case")]
struct Options {
    /// The only command, which may be left out
    #[arg(value_parser = ["compile"])]
    command: Option<String>,
    /// A SPIR-V module; several are linked
    #[arg(long, required = true)]
    file: Vec<PathBuf>,
    /// Says that the files are SPIR-V, as they must be
    #[arg(long)]
    spirv_input: bool,
    /// A device, or several with commas between, for an archive with a binary for each
    #[arg(long, required = true, value_delimiter = ',', value_parser = device)]
    device: Vec<&'static Device>,
    /// OpenCL's build options. Those that choose the registers or allow fusion are heeded
    #[arg(long, allow_hyphen_values = true)]
    options: Vec<String>,
    /// More of them, for one device
    #[arg(long, num_args = 2, value_names = ["DEVICE", "OPTIONS"], allow_hyphen_values = true)]
    device_options: Vec<String>,
    /// More of them
    #[arg(long, allow_hyphen_values = true)]
    internal_options: Vec<String>,
    /// The values of specialization constants, each on a line as ID: BITS
    #[arg(long, value_name = "FILE")]
    spec_const: Option<PathBuf>,
    /// The name of the output [default: that of the first file, without its extension]
    #[arg(long, short, value_name = "NAME")]
    output: Option<PathBuf>,
    /// Do not add _DEVICE.bin, or .ar, to that name
    #[arg(long)]
    output_no_suffix: bool,
    /// The folder for the output
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    out_dir: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value = "zebin")]
    format: Format,
    /// Print only errors and warnings, as it always does
    #[arg(short)]
    quiet: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A device binary; needs Intel's ocloc
    Zebin,
    /// vISA for our OpenCL driver
    Visa,
    /// A device binary for that driver, with the lines that it comes from; needs Intel's ocloc
    Machine,
}

fn device(name: &str) -> std::result::Result<&'static Device, String> {
    Device::by_name(&name.to_lowercase().replace('_', "-")).map_err(|unknown| unknown.to_string())
}

/// With two dashes before each of our options, but not before the build options, which have one too.
fn with_two_dashes(arguments: Vec<OsString>) -> Vec<OsString> {
    let names = Vec::from_iter(
        <Options as clap::CommandFactory>::command()
            .get_arguments()
            .filter_map(|it| Some(format!("-{}", it.get_long()?))),
    );
    let respelt = |word: OsString| {
        if names.iter().any(|name| word == **name) { format!("-{}", word.display()).into() } else { word }
    };
    arguments.into_iter().map(respelt).collect()
}

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    if env::var_os(genx_ocloc::FINISHING_VARIABLE).is_some() {
        eprintln!("this is genx-ocloc, which needs Intel's ocloc for a binary; name that one in GENX_OCLOC");
        return ExitCode::FAILURE;
    }
    let options = help::start::<Options>(help::OCLOC, with_two_dashes(arguments));
    let outcome = interrupt::guard(|| options.run());
    outcome.map_or_else(
        |diagnostics| {
            show(&diagnostics.0);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn show(diagnostics: &[Diagnostic]) {
    compiling::without_remarks(diagnostics).iter().for_each(files::say);
}

impl Options {
    fn run(&self) -> Result {
        let mut linking = Linking::default();
        for path in &self.file {
            // icpx and the driver hand over files in temporary folders.
            linking
                .modules
                .push((files::name(path.file_name().unwrap_or_default().as_ref()), files::read_source(path)?));
        }
        if let Some((name, _)) = linking.modules.iter().find(|(_, bytes)| !genx_spirv::is_spirv(bytes)) {
            return Err(Diagnostics::error(format_args!("'{name}' is not SPIR-V")));
        }
        if let Some(path) = &self.spec_const {
            let text = String::from_utf8_lossy(&files::read_source(path)?).into_owned();
            for line in text.lines().filter(|line| !line.trim().is_empty()) {
                let parsed =
                    line.split_once(':').and_then(|(id, bits)| id.trim().parse().ok().zip(bits.trim().parse().ok()));
                let (id, bits) = parsed.ok_or_else(|| {
                    Diagnostics::error(format_args!("{}: expected ID: BITS, not '{line}'", path.display()))
                })?;
                linking.specialization.insert(id, bits);
            }
        }
        let binaries = self.device.iter().map(|&device| Ok((device, self.build(&linking, device)?)));
        let (bytes, suffix) = match &mut binaries.collect::<Result<Vec<_>>>()?[..] {
            [(device, binary)] => (std::mem::take(binary), format!("_{}.bin", device.product_name())),
            several => (archive::write(several), ".ar".to_owned()),
        };
        let mut name =
            self.output.clone().map_or_else(|| self.file[0].file_stem().unwrap_or_default().into(), OsString::from);
        name.push(if self.output_no_suffix { "" } else { &suffix });
        files::write_all([(self.out_dir.join(name).as_path(), bytes)])
    }

    fn build(&self, all: &Linking, device: &'static Device) -> Result<Vec<u8>> {
        let is_for_it =
            |names: &str| names.split(',').any(|name| self::device(name).is_ok_and(|it| it.name == device.name));
        let own = self.device_options.chunks(2).filter(|pair| is_for_it(&pair[0])).map(|pair| &pair[1]);
        let words =
            self.options.iter().chain(&self.internal_options).chain(own).flat_map(|text| text.split_whitespace());
        let entries = all.entry_points()?;
        let options = BuildOptions::of(words, &entries, device)?;
        let (mut linking, ocloc, mut origins) = (all.clone(), Ocloc::find(None), vec![]);
        linking.strictness = options.strictness;
        let (name, bytes) = linking.modules.remove(0);
        let compile = |target: Target| {
            let compiled = genx_driver::compile_linked(&bytes, &name, &linking, target)?;
            let zebin = match self.format {
                Format::Visa => None,
                Format::Zebin => Some(ocloc.zebin(&compiled)?),
                Format::Machine => Some(ocloc.traced_zebin(&compiled).map(|(zebin, found)| {
                    origins = found;
                    zebin
                })?),
            };
            Ok((compiled, zebin))
        };
        let built = compiling::compile_with_room(options.target, options.chooses_registers, compile)?;
        show(&compiling::diagnostics_of(&built));
        let (compiled, zebin) = built;
        Ok(match (self.format, zebin) {
            (Format::Zebin, Some(zebin)) => zebin.bytes().to_vec(),
            (_, zebin) => Executable::to_bytes(&compiled.for_opencl(&entries, zebin.zip(Some(origins)))),
        })
    }
}
