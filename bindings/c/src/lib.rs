//! The C API. `include/genx.h` declares and documents it.
#![allow(unsafe_code)]

use std::{
    ffi::{CStr, CString, c_char, c_int},
    mem::ManuallyDrop,
    panic::{AssertUnwindSafe, catch_unwind},
    ptr, slice,
};

use genx_driver::{Compiled, Diagnostic, Diagnostics, ErrorKind, Ocloc, Refusal, Severity, Target, melior::ir::Module};
use mlir_sys::MlirModule;

const FORMAT_VISA: c_int = 0;
const FORMAT_SPIRV: c_int = 1;
const FORMAT_ZEBIN: c_int = 2;

#[repr(C)]
struct GenxDiagnostic {
    severity: c_int,
    line: u32,
    column: u32,
    file: *mut c_char,
    message: *mut c_char,
}

impl From<&Diagnostic> for GenxDiagnostic {
    fn from(Diagnostic { severity, position, message, .. }: &Diagnostic) -> Self {
        let to_c = |text: &str| CString::new(text.replace('\0', "\\0")).expect("no NUL is left").into_raw();
        let (file, line, column) = position.as_ref().map_or(("", 0, 0), |at| (&at.file, at.line, at.column));
        let severity = match severity {
            Severity::Error => 0,
            Severity::Warning => 1,
            Severity::Note => 2,
            Severity::Remark => 3,
        };
        Self { severity, line, column, file: to_c(file), message: to_c(message) }
    }
}

impl Drop for GenxDiagnostic {
    fn drop(&mut self) {
        // SAFETY: both come from `into_raw`, and C only reads them.
        drop([self.file, self.message].map(|text| unsafe { CString::from_raw(text) }));
    }
}

struct GenxResult {
    product: std::result::Result<Product, ErrorKind>,
    diagnostics: Vec<GenxDiagnostic>,
}

struct Product {
    /// Ends in an added NUL.
    output: Vec<u8>,
    report: CString,
}

type Result<T> = std::result::Result<T, Diagnostics>;

fn result_of(options: &CStr, format: c_int, compile: impl FnOnce(Target) -> Result<Compiled>) -> Box<GenxResult> {
    let mut diagnostics = vec![];
    let work = AssertUnwindSafe(|| {
        let compiled = compile(options.to_string_lossy().parse().map_err(Diagnostics::error)?)?;
        diagnostics.extend(compiled.diagnostics().iter().map(GenxDiagnostic::from));
        emit(&compiled, format, &mut diagnostics)
    });
    let product = catch_unwind(work).unwrap_or_else(|_| Err(Refusal::bug("unknown cause").into()));
    let product = product.map_err(|failure| {
        diagnostics.extend(failure.0.iter().map(GenxDiagnostic::from));
        failure.kind()
    });
    Box::new(GenxResult { product, diagnostics })
}

fn emit(compiled: &Compiled, format: c_int, diagnostics: &mut Vec<GenxDiagnostic>) -> Result<Product> {
    let mut zebin = None;
    let mut output = match format {
        FORMAT_VISA => compiled.visa().into_bytes(),
        FORMAT_SPIRV => compiled.spirv()?,
        FORMAT_ZEBIN => zebin.insert(Ocloc::find(None).zebin(compiled)?).bytes().to_vec(),
        _ => return Err(Diagnostics::error(format_args!("{format} is no GenxFormat"))),
    };
    output.push(0);
    diagnostics.extend(compiled.spill_warnings(zebin.as_ref()).iter().map(GenxDiagnostic::from));
    let report = serde_json::to_vec_pretty(&compiled.report(zebin.as_ref())).expect("reports are plain data");
    Ok(Product { output, report: CString::new(report).expect("JSON holds no NUL") })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn genxCompile(
    source: *const u8,
    size: usize,
    name: *const c_char,
    options: *const c_char,
    format: c_int,
) -> Box<GenxResult> {
    // SAFETY: the header asks for `size` bytes.
    let source = if size == 0 { &[] } else { unsafe { slice::from_raw_parts(source, size) } };
    // SAFETY: the header asks for C strings.
    let [name, options] = [name, options].map(|text| unsafe { CStr::from_ptr(text) });
    result_of(options, format, |target| genx_driver::compile(source, &name.to_string_lossy(), target))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn genxCompileModule(module: MlirModule, options: *const c_char, format: c_int) -> Box<GenxResult> {
    // SAFETY: the caller lends a module, and this does not free it.
    let module = ManuallyDrop::new(unsafe { Module::from_raw(module) });
    // SAFETY: the header asks for a C string.
    result_of(unsafe { CStr::from_ptr(options) }, format, |target| genx_driver::compile_module(&module, target))
}

#[unsafe(no_mangle)]
extern "C" fn genxResultOutput(result: &GenxResult, size: Option<&mut usize>) -> *const u8 {
    let output = result.product.as_ref().ok().map(|product| &product.output);
    if let Some(size) = size {
        *size = output.map_or(0, |output| output.len() - 1);
    }
    output.map_or(ptr::null(), Vec::as_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn genxResultReport(result: &GenxResult) -> *const c_char {
    result.product.as_ref().map_or(ptr::null(), |product| product.report.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn genxResultErrorKind(result: &GenxResult) -> c_int {
    match result.product {
        Ok(_) => 0,
        Err(ErrorKind::BadInput) => 1,
        Err(ErrorKind::Unsupported) => 2,
        Err(ErrorKind::Limit) => 3,
        Err(ErrorKind::Bug) => 4,
    }
}

#[unsafe(no_mangle)]
extern "C" fn genxResultDiagnostic(result: &GenxResult, index: usize) -> Option<&GenxDiagnostic> {
    result.diagnostics.get(index)
}

#[unsafe(no_mangle)]
extern "C" fn genxResultDestroy(_result: Option<Box<GenxResult>>) {}

#[unsafe(no_mangle)]
extern "C" fn genxRegisterPasses() {
    genx_driver::register_passes();
}
