//! Enums whose values are words of a language.

/// Declares an enum whose values each have one spelling, which is how they print.
///
/// The dialects take some of these enums from the vISA model. Where their spelling differs, it follows a `|`, and `{:#}`
/// prints it. The values that they lack go in an `else` block. Stored IR holds a value by its position, so a new one goes
/// at the end of the first block.
#[macro_export]
macro_rules! keywords {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal $(| $keyword:literal)?,)* }
        $(else { $($(#[$other_doc:meta])* $other:ident = $other_text:literal,)* })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$doc])* $variant,)*
            $($($(#[$other_doc])* $other,)*)?
        }

        impl $name {
            /// Every value, in order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant,)* $($(Self::$other,)*)?];
            /// The spellings in the IR, in the same order.
            pub const KEYWORDS: &[&str] = &[$([$($keyword,)? $text][0]),*];

            /// The spelling in assembly.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                    $($(Self::$other => $other_text,)*)?
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)*
                    $($($other_text => Some(Self::$other),)*)?
                    _ => None,
                }
            }

            /// The spelling in the IR.
            pub fn keyword(self) -> &'static str {
                Self::KEYWORDS.get(self as usize).map_or(self.name(), |keyword| keyword)
            }

            pub fn from_keyword(keyword: &str) -> Option<Self> {
                Self::KEYWORDS.iter().position(|&known| known == keyword).map(|position| Self::ALL[position])
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(if f.alternate() { self.keyword() } else { self.name() })
            }
        }
    };
}
