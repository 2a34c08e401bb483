//! A kernel that the device cannot run does not fail its module.

use genx_diagnostics::{Diagnostic, Diagnostics, ErrorKind, Severity};

use crate::Compiled;

/// Each attempt reads the source again.
const MAX_ATTEMPTS: usize = 512;

/// Why a module has not compiled.
pub(crate) struct Failure {
    pub diagnostics: Diagnostics,
    /// Its kernels, if the fault may be that of only some on this device.
    pub suspects: Vec<String>,
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self { diagnostics, suspects: vec![] }
    }
}

/// `compile` takes the kernels to leave out. Those at fault are found by halving.
pub(crate) fn compile_what_runs(
    compile: impl Fn(&[String]) -> Result<Compiled, Failure>,
) -> Result<Compiled, Diagnostics> {
    let is_separable = |failure: &Failure| {
        failure.suspects.len() > 1 && matches!(failure.diagnostics.kind(), ErrorKind::Unsupported | ErrorKind::Limit)
    };
    let Failure { diagnostics: first, suspects: all } = match compile(&[]) {
        Err(failure) if is_separable(&failure) => failure,
        outcome => return outcome.map_err(|failure| failure.diagnostics),
    };
    let halves = |start: usize, end: usize| [(start + end) / 2..end, start..(start + end) / 2];
    let (mut pending, mut left_out, mut attempts) = (Vec::from(halves(0, all.len())), vec![], 0..MAX_ATTEMPTS);
    while let Some(tried) = pending.pop() {
        attempts.next().ok_or_else(|| first.clone())?;
        match compile(&[&all[..tried.start], &all[tried.end..]].concat()) {
            Ok(_) => {}
            Err(failure) if !is_separable(&failure) => return Err(failure.diagnostics),
            Err(failure) if tried.len() == 1 => left_out.push((all[tried.start].clone(), failure.diagnostics)),
            Err(_) => pending.extend(halves(tried.start, tried.end)),
        }
    }
    if left_out.len() == all.len() {
        return Err(first);
    }
    let names = Vec::from_iter(left_out.iter().map(|(name, _)| name.clone()));
    let mut compiled = compile(&names).map_err(|failure| failure.diagnostics)?;
    for (name, Diagnostics(reasons)) in &mut left_out {
        reasons.drain(..reasons.iter().position(|each| each.severity == Severity::Error).unwrap_or(0));
        let warn = |error: &Diagnostic| {
            let message = format_args!("kernel '{name}' is left out: {}", error.message);
            Diagnostic::new(Severity::Warning, error.position.clone(), message)
        };
        compiled.diagnostics.extend(reasons.first().map(warn));
        reasons.push(Diagnostic::new(
            Severity::Note,
            None,
            format_args!("so kernel '{name}' was left out, and cannot be launched"),
        ));
    }
    Ok(Compiled { left_out: left_out.into_iter().collect(), ..compiled })
}
