//! Changes to the ELF file.

use std::error::Error;

use object::{
    LittleEndian, Object, ObjectSection,
    elf::{FileHeader64, SectionHeader64},
    pod,
};

/// What follows a section moves by a multiple of this, and so keeps its alignment.
const STEP: u64 = 64;

/// Gives a section other contents, if there is one of that name.
pub(super) fn replace_section(binary: &mut Vec<u8>, name: &str, contents: &[u8]) -> Result<(), Box<dyn Error>> {
    let file = object::File::parse(&**binary)?;
    let Some(section) = file.section_by_name(name) else { return Ok(()) };
    let (index, old) = (section.index().0, section.data()?.len() as u64);
    let (start, new) = (section.file_range().ok_or("a section has no bytes")?.0, contents.len() as u64);
    let room = new + old.wrapping_sub(new) % STEP;
    let moved = |offset: u64| if offset >= start + old { offset - old + room } else { offset };
    let padded = contents.iter().copied().chain(std::iter::repeat_n(0, (room - new) as usize));
    binary.splice(start as usize..(start + old) as usize, padded);

    let damaged = |()| "its sections overlap";
    let (header, _) = pod::from_bytes_mut::<FileHeader64<LittleEndian>>(binary).map_err(damaged)?;
    let (table, count) = (moved(header.e_shoff.get(LittleEndian)), header.e_shnum.get(LittleEndian));
    header.e_shoff.set(LittleEndian, table);
    let table = binary.get_mut(table as usize..).unwrap_or_default();
    let (sections, _) =
        pod::slice_from_bytes_mut::<SectionHeader64<LittleEndian>>(table, count.into()).map_err(damaged)?;
    for (number, section) in sections.iter_mut().enumerate() {
        if number == index {
            section.sh_size.set(LittleEndian, new);
        } else {
            section.sh_offset.set(LittleEndian, moved(section.sh_offset.get(LittleEndian)));
        }
    }
    Ok(())
}
