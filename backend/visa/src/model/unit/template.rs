//! Reads the text of a row of the table.
//!
//! `{name:kind}` stands for an operand, and `{kind}` for one that is named after its kind. A kind is a scalar's type,
//! the greatest value of a number, or a word from this file.

use super::{FieldKind, InputClass, PayloadList, Token, Unit, UnitAction, UnitOp};
use crate::{Channels, Type};

const KEYWORDS: &[(&str, &[&str])] = &[
    ("cache", &["", ".uc", ".ca", ".wb", ".wt", ".st", ".ri", ".cc"]),
    ("flush", &["none", "evict", "invalidate", "discard", "clean", "flushl3"]),
    ("scope", &["group", "local", "tile", "gpu", "gpus", "sysrel", "sysacq"]),
    ("read_field", &["nomod", "modified", "top", "bottom", "top_mod", "bottom_mod"]),
    ("written_field", &["nomod", "?", "top", "bottom"]),
    ("null_mask", &["", ".pixel_null_mask"]),
    ("cps", &["", ".cps"]),
    ("unorm_format", &["16-full", "16-downsampled", "8-full", "8-downsampled"]),
    ("avs_format", &["AVS_16_FULL", "AVS_16_DOWN_SAMPLE", "AVS_8_FULL", "AVS_8_DOWN_SAMPLE"]),
    ("avs_block", &["AVS_16x4", "?", "AVS_16x8"]),
    ("convolve_block", &["VA_CONV_16x4", "?", "VA_CONV_16x1", "VA_CONV_1x1"]),
    ("line_block", &["4x16", "?", "1x16", "1x1"]),
    ("erode_block", &["VA_ED_64x4", "VA_ED_32x4", "VA_ED_64x1", "VA_ED_32x1"]),
    ("filter_block", &["VA_MMF_16x4", "?", "VA_MMF_16x1", "VA_MMF_1x1"]),
    ("kernel", &["15x15", "31x31"]),
    ("pixel", &["VA_Y16_FORMAT", "VA_Y8_FORMAT"]),
    ("extremes", &["VA_MINMAX_ENABLE", "VA_MAX_ENABLE", "VA_MIN_ENABLE"]),
    ("pattern", &["VA_5x5_mode", "VA_3x3_mode", "VA_BOTH_mode"]),
    ("neighbours", &["4_connect", "8_connect"]),
];

impl UnitOp {
    pub(super) fn new(unit: Unit, action: UnitAction, template: &str) -> Self {
        let name = template.split(['{', ' ']).next().unwrap_or(template).trim_end_matches('.').to_owned();
        let mut op = Self { name, unit, action, fields: vec![], inputs: vec![], list: None, text: vec![] };
        for (index, piece) in template.split(['{', '}']).enumerate() {
            let token = if index % 2 == 0 { Token::Text(piece.to_owned()) } else { op.add(piece) };
            op.text.push(token);
        }
        op
    }

    fn add(&mut self, operand: &str) -> Token {
        let (name, kind) = operand.split_once(':').unwrap_or((operand, operand));
        if let Some(kind) = field_kind(kind) {
            self.fields.push((name.to_owned(), kind));
            return Token::Field(self.fields.len() - 1);
        }
        if let Some(class) = input_class(kind) {
            self.inputs.push((name.to_owned(), class));
            return Token::Input(self.inputs.len() - 1);
        }
        Token::List(*self.list.insert(match kind {
            "lanes" => return Token::Execution,
            "binding" => return Token::Binding,
            "result" => return Token::Result,
            "coordinates" => PayloadList::Coordinates,
            "lsc_coordinates" => PayloadList::LscCoordinates,
            "parameters" => PayloadList::Parameters,
            "optional" => PayloadList::Optional,
            _ => unreachable!("the table has no kind '{kind}'"),
        }))
    }
}

fn field_kind(kind: &str) -> Option<FieldKind> {
    let keyword = || KEYWORDS.iter().find(|row| row.0 == kind).map(|row| FieldKind::Keyword(row.1));
    match kind {
        "hex" => Some(FieldKind::Hexadecimal),
        "channels" => Some(FieldKind::Channels(Channels::LEGACY_LETTERS)),
        "xyzw" => Some(FieldKind::Channels(Channels::LSC_LETTERS)),
        _ => kind.parse().ok().map(FieldKind::Decimal).or_else(keyword),
    }
}

fn input_class(kind: &str) -> Option<InputClass> {
    match kind {
        "surface" => Some(InputClass::Surface),
        "sampler" => Some(InputClass::Sampler),
        "bare" => Some(InputClass::Bare),
        "payload" => Some(InputClass::Payload),
        _ => Type::from_name(kind).map(InputClass::Scalar),
    }
}
