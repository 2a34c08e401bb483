//! Generates C++ and Rust from the ODS files, and compiles the C++ glue.

mod model;
mod operations_cpp;
mod records_cpp;
mod reference;
mod rust;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

const DIALECTS: [&str; 3] = ["genx", "lsc", "visa"];
/// The ODS file that includes all the others.
const ROOT: &str = "ods/Visa.td";

fn main() -> std::io::Result<()> {
    println!("cargo:rerun-if-changed=ods");
    println!("cargo:rerun-if-changed=glue");
    let llvm = Llvm::locate();
    println!("cargo:rustc-env=GENX_LLVM_PREFIX={}", llvm.prefix.display());
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));

    for (part, suffix) in [("decls", "h"), ("defs", "cpp")] {
        let generate = |source: &str, what: &str, filter: &[String], name: &str| {
            let text = llvm.tblgen("mlir-tblgen", source, &[&[format!("--gen-{what}-{part}")], filter].concat());
            fs::write(out.join(format!("{name}.{suffix}.inc")), text)
        };
        generate("ods/Keywords.td", "enum", &[], "enum")?;
        generate(ROOT, "typedef", &["--typedefs-dialect=visa".into()], "visa.typedef")?;
        for dialect in DIALECTS {
            for (what, filter) in
                [("dialect", format!("--dialect={dialect}")), ("attrdef", format!("--attrdefs-dialect={dialect}"))]
            {
                generate(ROOT, what, &[filter], &format!("{dialect}.{what}"))?;
            }
        }
    }

    let definitions = serde_json::from_slice(&llvm.tblgen("llvm-tblgen", ROOT, &["--dump-json".into()]))?;
    let model = model::Model::read(&definitions, &DIALECTS);
    fs::write(out.join("records.cpp.inc"), records_cpp::generate(&model))?;
    fs::write(out.join("attributes.rs"), rust::attributes(&model))?;
    fs::write(out.join("ops.rs"), rust::ops(&model, &DIALECTS))?;

    for dialect in &model.dialects {
        fs::write(out.join(format!("{}.md", dialect.name)), reference::page(&model, dialect))?;
    }

    let mut sources = vec![];
    for (name, text) in operations_cpp::generate(&model, |flags| llvm.tblgen("mlir-tblgen", ROOT, flags)) {
        fs::write(sources.push_mut(out.join(name)), text)?;
    }
    compile_glue(&llvm, &out, sources)
}

fn compile_glue(llvm: &Llvm, generated: &Path, mut sources: Vec<PathBuf>) -> std::io::Result<()> {
    for entry in fs::read_dir("glue")? {
        sources.push(entry?.path());
    }
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    sources.sort();
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        // LLVM is built without assertions, and some of its classes are laid out differently with them.
        .define("NDEBUG", None)
        .opt_level(u32::from(env::var("OPT_LEVEL").is_ok_and(|level| level != "0")))
        .debug(false)
        .warnings(false)
        .flag("-w")
        .includes([&llvm.prefix.join("include"), generated, Path::new("glue")])
        .files(sources)
        .compile("genx_glue");
    Ok(())
}

struct Llvm {
    prefix: PathBuf,
}

impl Llvm {
    /// The installation that mlir-sys uses.
    fn locate() -> Self {
        println!("cargo:rerun-if-env-changed=MLIR_SYS_220_PREFIX");
        let prefix = env::var("MLIR_SYS_220_PREFIX").unwrap_or_else(|_| {
            String::from_utf8_lossy(&output_of(Command::new("llvm-config").arg("--prefix"))).trim().to_owned()
        });
        Self { prefix: prefix.into() }
    }

    fn tblgen(&self, tool: &str, source: &str, flags: &[String]) -> Vec<u8> {
        let mut command = Command::new(self.prefix.join("bin").join(tool));
        output_of(command.arg(source).args(flags).arg("-Iods").arg("-I").arg(self.prefix.join("include")))
    }
}

fn output_of(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
