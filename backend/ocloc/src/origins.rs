//! Which of our instructions each native one was made from.
//!
//! The finalizer dumps the vISA that it was given, with a number on each instruction, and a listing that has those
//! numbers. That vISA is ours with the wrapper's around it. Dumps do not change the binary, as debug information may.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use genx_visa::{Kernel, Mark, NativeOrigin, Program, VariableKind};
use genx_zebin::ZeModule;

/// The wrapper leaves out at most so many of our instructions in a row.
const MOST_SKIPPED: usize = 8;

/// By the numbers in a dump.
type Origins = HashMap<u32, (NativeOrigin, Sense)>;

/// Whether an instruction's predicate is inverted, if it has one.
type Sense = Option<bool>;

/// `read` gives the text of a dump. Code whose dumps are missing, or are not of that code, gets no origins.
pub(crate) fn of_listing(
    listing: &Path,
    program: &Program,
    module: &ZeModule,
    read: impl Fn(&Path) -> Option<String>,
) -> Option<Vec<NativeOrigin>> {
    let (text, stem) = (read(listing)?, listing.file_stem()?.to_str()?);
    let name = text.lines().find_map(|line| line.strip_prefix("//.kernel "))?.trim();
    let (section, code) = module.sections.iter().enumerate().find(|(_, section)| section.kernel() == Some(name))?;
    let numbered = |suffix: &str| {
        let dump = read(&listing.with_file_name(format!("{stem}{suffix}.visaasm")));
        dump.and_then(|dump| match_dump(&dump, program)).unwrap_or_default()
    };
    let (mut origins, mut function, mut offset, mut found) = (numbered(""), "", 0, vec![]);
    let mut last_product = None;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let (instruction, comment) = line.split_once("//").unwrap_or((line, ""));
        if let Some(label) = instruction.trim_end().strip_suffix(':') {
            // The labels of function number 2 start with `L_f2_`.
            let own = label.strip_prefix("L_f").and_then(|rest| Some(rest.split_once('_')?.0));
            if let Some(own) = own.filter(|&own| own != function) {
                (origins, function) = (numbered(&format!("_f{own}")), own);
            }
            continue;
        }
        let is_compacted = instruction.contains("Compacted");
        if is_compacted != (code.bytes.get(offset + 3)? & 0x20 != 0) {
            return None;
        }
        let mut number = comment.rsplit_once('$').and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
        // The second half of a product has the number of the next instruction.
        match mnemonic(instruction) {
            "mul" if instruction.contains(" acc0") => last_product = number,
            "mach" | "macl" => number = last_product,
            _ => {}
        }
        if let Some((origin, own_sense)) = number.and_then(|number| origins.get(&number)) {
            // What the finalizer adds for an instruction has its number too.
            let is_its_own = |mark: &Mark| match mark {
                Mark::Undefined => mnemonic(instruction) == "mov",
                Mark::Failure(_) => sense(instruction) == *own_sense,
                _ => true,
            };
            let marks = origin.marks.iter().copied().filter(is_its_own).collect();
            found.push(NativeOrigin { section, offset: offset as u32, marks, ..origin.clone() });
        }
        offset += if is_compacted { 8 } else { 16 };
    }
    Some(found)
}

fn mnemonic(instruction: &str) -> &str {
    let word = instruction.split_whitespace().find(|word| !word.starts_with('('));
    word.and_then(|word| word.split('.').next()).unwrap_or_default()
}

fn sense(instruction: &str) -> Sense {
    let predicate = instruction.split_whitespace().next().filter(|word| word.starts_with('(') && *word != "(W)");
    predicate.map(|predicate| predicate.contains(['!', '~']))
}

fn match_dump(dump: &str, program: &Program) -> Option<Origins> {
    let name =
        dump.lines().find_map(|line| line.strip_prefix(".kernel ").or(line.strip_prefix(".global_function ")))?;
    let body: &Kernel = program.bodies().find(|body| body.name == name.trim().trim_matches('"'))?;
    let keeps_name = |kind| matches!(kind, VariableKind::General { .. } | VariableKind::Alias { .. });
    let names: HashSet<_> = body
        .variables
        .iter()
        .filter(|variable| keeps_name(variable.kind))
        .map(|variable| variable.name.as_str())
        .collect();
    // The two printers differ in much, but not in the opcode and the general variables. Returns have become jumps.
    let key = |text: &str| {
        let opcode = Some(mnemonic(text)).filter(|opcode| !["ret", "fret"].contains(opcode)).unwrap_or("jmp");
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        (
            sense(text),
            [opcode].into_iter().chain(words.filter(|word| names.contains(word))).collect::<Vec<_>>().join(" "),
        )
    };
    let texts = body.instructions.iter().map(|instruction| body.display_instruction(instruction).to_string());
    let ours: Vec<_> =
        texts.enumerate().filter(|(_, text)| !text.ends_with(':')).map(|(index, text)| (index, key(&text))).collect();

    let (mut rest, mut origins) = (&ours[..], Origins::new());
    for (text, number) in dump.lines().filter_map(|line| line.split_once("/// $")) {
        let wanted = key(text);
        let Some(skipped) = rest.iter().take(MOST_SKIPPED).position(|(_, key)| *key == wanted) else { continue };
        let (index, instruction) = (rest[skipped].0, &body.instructions[rest[skipped].0]);
        // All that end the thread share the last return.
        let marks = if ["ret", "fret"].contains(&mnemonic(text)) { vec![] } else { body.marks_at(index).to_vec() };
        let origin = NativeOrigin {
            line: instruction.line,
            location: instruction.location.clone(),
            marks,
            ..NativeOrigin::default()
        };
        origins.insert(number.split_whitespace().next()?.parse().ok()?, (origin, sense(text)));
        rest = &rest[skipped + 1..];
    }
    Some(origins)
}
