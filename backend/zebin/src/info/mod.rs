//! `.ze_info`. The fields have the names of its keys, which Intel's ZEBinWriter specifies, and the order that it gives them.

/// Declares a mapping. An `optional` key is left out if it has its type's default, and unknown keys are kept.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* $key:ident: $ty:ty $(= $optional:ident)?,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $(
                $(#[$doc])*
                $(
                    #[doc = concat!("The key is ", stringify!($optional), ".")]
                    #[serde(default, skip_serializing_if = "super::is_default")]
                )?
                pub $key: $ty,
            )*
            /// The keys that we do not know. They are written last.
            #[serde(flatten)]
            pub unknown: serde_yaml_ng::Mapping,
        }
    };
}

mod arguments;
mod kernel;
mod names;
mod program;
mod yaml;

pub use arguments::*;
pub use kernel::*;
pub use names::*;
pub use program::*;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
