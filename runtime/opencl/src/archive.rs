//! Intel's fat binaries: an `ar` archive, with a zebin for each device under a name such as `64.12.60.7`.

use genx_visa::Device;
use object::read::archive::ArchiveFile;

/// Intel's driver wants each binary at a multiple of this, which a member named `pad_N` before it sees to.
const ALIGNMENT: usize = 8;
const HEADER_BYTES: usize = 60;

pub fn write(binaries: &[(&Device, Vec<u8>)]) -> Vec<u8> {
    let mut archive = object::archive::MAGIC.to_vec();
    for (number, (device, binary)) in binaries.iter().enumerate() {
        let (version, padding) =
            (device.ip_version(), archive.len().wrapping_neg().wrapping_sub(2 * HEADER_BYTES) % ALIGNMENT);
        let name = format!("64.{}.{}.{}/", version >> 22, version >> 14 & 0xff, version & 0x3f);
        for (name, bytes) in [(format!("pad_{number}/"), &vec![b' '; padding]), (name, binary)] {
            archive.extend(format!("{name:16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", 0, 0, 0, 644, bytes.len()).bytes());
            archive.extend(bytes);
            archive.resize(archive.len().next_multiple_of(2), b'\n');
        }
    }
    archive
}

/// `None` if this is no archive.
pub(crate) fn binaries(bytes: &[u8]) -> Option<impl Iterator<Item = &[u8]>> {
    let members = ArchiveFile::parse(bytes).ok()?.members().map_while(Result::ok);
    Some(members.filter(|member| !member.name().starts_with(b"pad_")).filter_map(move |member| member.data(bytes).ok()))
}
