//! The comments that hold a program's globals.

use super::cursor::{Cursor, Result};
use crate::{Global, GlobalKind, GlobalPointer};

/// Reads what follows [`GLOBAL_MARK`](crate::GLOBAL_MARK). Data and pointers belong to the last global.
pub(super) fn line(cursor: &mut Cursor<'_>, globals: &mut Vec<Global>) -> Result<()> {
    if cursor.eat("global") {
        let (name, kind) = (cursor.text()?, cursor.word("a kind of global", b"", GlobalKind::from_name)?);
        let (bytes, align) = (cursor.integer_after("size=")?, cursor.integer_after("align=")?);
        globals.push(Global { name, kind, bytes, align, data: vec![], pointers: vec![] });
        return Ok(());
    }
    match globals.last_mut() {
        Some(global) if cursor.eat("data") => global.data.extend(cursor.bytes()?),
        Some(global) if cursor.eat("pointer") => {
            global.pointers.push(GlobalPointer { offset: cursor.integer()?, target: cursor.text()? });
        }
        _ => return cursor.expected("'global', or after one 'data' or 'pointer'"),
    }
    Ok(())
}
