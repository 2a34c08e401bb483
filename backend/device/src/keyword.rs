//! Enums whose values are words of a language.

/// Declares an enum whose values each have one spelling in assembly, which is how they print.
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident $variants:tt) => {
        $crate::keywords! { @named $(#[$meta])* $name $variants }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
    (@named $(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            /// Every value, in order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The spelling in assembly.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The value that is spelt `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

/// As [`keywords!`], for an enum that the dialects have too. Where their spelling differs, it follows a `|`, and `{:#}`
/// prints it. The values that they lack go in an `else` block.
///
/// Stored IR holds each value by its position, so a new one goes at the end of the first block.
#[macro_export]
macro_rules! stored_keywords {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal $(| $keyword:literal)?,)* }
        $(else { $($unstored:tt)* })?
    ) => {
        $crate::keywords! { @named $(#[$meta])* $name { $($(#[$doc])* $variant = $text,)* $($($unstored)*)? } }

        impl $name {
            /// The spellings in the IR, in order of declaration.
            pub const KEYWORDS: &[&str] = &[$([$($keyword,)? $text][0]),*];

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
