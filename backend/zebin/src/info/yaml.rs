//! The text of `.ze_info`. The driver has a YAML reader of its own, which takes little but the style that Intel's
//! compiler writes: so we write that very style.

use std::fmt::{self, Display, Formatter, Write};

use genx_diagnostics::{Checked, Refusal};
use serde_yaml_ng::{Mapping, Value};

use super::ZeInfo;

/// A key and its colon are padded to so many characters.
const KEY_WIDTH: usize = 16;

impl ZeInfo {
    pub(crate) fn parse(text: &[u8]) -> Checked<Self> {
        let text = text.split(|&byte| byte == 0).next().unwrap_or_default();
        let info: Self =
            serde_yaml_ng::from_slice(text).map_err(|error| format!("its .ze_info is damaged: {error}"))?;
        if info.version.split('.').next() != Some("1") {
            return Err(Refusal::unsupported(format_args!("its .ze_info has version '{}', not 1.x", info.version)));
        }
        Ok(info)
    }
}

impl Display for ZeInfo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Ok(Value::Mapping(keys)) = serde_yaml_ng::to_value(self) else { unreachable!("a record is a mapping") };
        f.write_str("---\n")?;
        block(f, &keys, 0, "")?;
        f.write_str("...\n")
    }
}

/// A line for each key, after `indent` blanks. The last blanks before the first key give way to the `bullet`.
fn block(f: &mut Formatter<'_>, keys: &Mapping, indent: usize, mut bullet: &str) -> fmt::Result {
    fn filled(value: &Value) -> Option<&Mapping> {
        value.as_mapping().filter(|keys| !keys.is_empty())
    }
    for (key, value) in keys {
        let key = format!("{}:", OneLine(key));
        write!(f, "{:>indent$}", std::mem::take(&mut bullet))?;
        let items = value.as_sequence().and_then(|items| items.iter().map(filled).collect::<Option<Vec<_>>>());
        if let Some(keys) = filled(value) {
            writeln!(f, "{key}")?;
            block(f, keys, indent + 2, "")?;
        } else if let Some(items) = items.filter(|items| !items.is_empty()) {
            writeln!(f, "{key}")?;
            items.into_iter().try_for_each(|keys| block(f, keys, indent + 4, "- "))?;
        } else {
            writeln!(f, "{key:KEY_WIDTH$} {}", OneLine(value))?;
        }
    }
    Ok(())
}

/// A value in YAML's flow style.
struct OneLine<'a>(&'a Value);

impl Display for OneLine<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut list = |[open, close]: [char; 2], items: Vec<String>| match items.is_empty() {
            true => write!(f, "{open}{close}"),
            false => write!(f, "{open} {} {close}", items.join(", ")),
        };
        match self.0 {
            Value::Sequence(items) => list(['[', ']'], items.iter().map(|item| Self(item).to_string()).collect()),
            Value::Mapping(keys) => {
                list(['{', '}'], keys.iter().map(|(key, value)| format!("{}: {}", Self(key), Self(value))).collect())
            }
            Value::Tagged(tagged) => write!(f, "{} {}", tagged.tag, Self(&tagged.value)),
            Value::String(text) => string(f, text),
            Value::Number(number) => number.fmt(f),
            Value::Bool(flag) => flag.fmt(f),
            Value::Null => f.write_str("null"),
        }
    }
}

/// The driver undoes no escape, so a string gets the weakest quotes that YAML allows it.
fn string(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-^. ".contains(&byte));
    if is_word && serde_yaml_ng::from_str::<Value>(text).is_ok_and(|value| value.as_str() == Some(text)) {
        return f.write_str(text);
    }
    if text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
        return write!(f, "'{}'", text.replace('\'', "''"));
    }
    f.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(f, "\\{letter}")?,
            '\0'..' ' | '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                write!(f, "\\u{:04x}", u32::from(letter))?;
            }
            _ => f.write_char(letter)?,
        }
    }
    f.write_char('"')
}
