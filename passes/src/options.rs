//! The table of options. It declares [`Target`], and gives the passes, the tools and the C API their options.

use std::{fmt, str::FromStr};

use genx_dialects::ir::PassOption;
use genx_visa::Device;

use crate::{Memrefs, OpLevel, Stage};

/// Each row has the help, the field with its type and default, the name, and who heeds it.
macro_rules! options {
    (
        for $device:ident;
        Conventions { $($(#[doc = $c_help:literal])+ $c:ident: $c_ty:ty = $c_default:expr, $c_name:literal, $c_by:expr;)* }
        Target { $($(#[doc = $t_help:literal])+ $t:ident: $t_ty:ty = $t_default:expr, $t_name:literal, $t_by:expr;)* }
    ) => {
        /// How the source is to be read. It prints as the options of `genx-import`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Conventions {
            $($(#[doc = $c_help])+ pub $c: $c_ty,)*
        }

        /// What to compile for. It prints as the options that parse to it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Target {
            pub conventions: Conventions,
            $($(#[doc = $t_help])+ pub $t: $t_ty,)*
            given: Provenance,
        }

        /// The options that someone has given. It prints and parses as `name=value` words.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Options {
            $(pub $c: Option<$c_ty>,)*
            $(pub $t: Option<$t_ty>,)*
        }

        impl Conventions {
            /// The options of a pass that reads the source.
            pub(crate) const OPTIONS: &[PassOption] = &[$(PassOption { name: $c_name, help: "" }),*];
        }

        impl Target {
            /// The options of a pass that needs a target. [`passes`](crate::passes) adds their help.
            pub(crate) const OPTIONS: &[PassOption] =
                &[$(PassOption { name: $c_name, help: "" },)* $(PassOption { name: $t_name, help: "" },)*];

            /// The options that were named when this was parsed, and those that are not at their default.
            pub fn chosen(self) -> Options {
                let (given, default) = (self.given.0, Self::new(self.device));
                Options {
                    $($c: Some(self.conventions.$c).filter(|&it| given.$c.is_some() || it != default.conventions.$c),)*
                    $($t: Some(self.$t).filter(|&it| given.$t.is_some() || it != default.$t),)*
                }
            }
        }

        impl From<Conventions> for Options {
            fn from(conventions: Conventions) -> Self {
                Self { $($c: Some(conventions.$c),)* ..Self::default() }
            }
        }

        impl From<Target> for Options {
            fn from(target: Target) -> Self {
                Self { $($t: Some(target.$t),)* ..target.conventions.into() }
            }
        }

        impl Options {
            pub fn conventions(self) -> Conventions {
                Conventions { $($c: self.$c.unwrap_or($c_default),)* }
            }

            /// These, and of `others` those that are not among them.
            pub fn or(self, others: Self) -> Self {
                Self { $($c: self.$c.or(others.$c),)* $($t: self.$t.or(others.$t),)* }
            }

            /// The target that these give on `device`, which may be unable to have it.
            pub(crate) fn on(self, $device: &'static Device) -> Target {
                let given = Provenance(Self { device: Some($device), ..self });
                Target { conventions: self.conventions(), $($t: given.0.$t.unwrap_or($t_default),)* given }
            }
        }

        impl TargetOption {
            pub const ALL: &[Self] = &[
                $(options!(@row $c: $c_ty, $c_name, $c_by, $($c_help)+),)*
                $(options!(@row $t: $t_ty, $t_name, $t_by, $($t_help)+),)*
            ];
        }
    };
    (@row $field:ident: $ty:ty, $name:literal, $heeded:expr, $($help:literal)+) => {
        TargetOption {
            name: $name,
            help: concat!($($help),+).trim_ascii(),
            heeded: $heeded,
            placeholder: <$ty>::PLACEHOLDER,
            choices: <$ty>::choices,
            parse: |text| Ok(Options { $field: Some(<$ty>::parse($name, text)?), ..Options::default() }),
            print: |options| options.$field.map(OptionValue::print),
            clear: |options| options.$field = None,
        }
    };
}

options! {
    for device;
    Conventions {
        /// What a kernel describes. At subgroup and workgroup level, launch sizes count lanes, 16 to a thread
        op_level: OpLevel = OpLevel::default(), "xegpu-op-level", Heeded::From(Stage::Import);
        /// How the host passes memrefs. `auto` is `bare` for static sizes with the identity layout
        memrefs: Memrefs = Memrefs::default(), "memrefs", Heeded::From(Stage::Import);
    }
    Target {
        /// The GPU to compile for, by our name or by one that ocloc has for it
        device: &'static Device = device, "device", Heeded::From(Stage::Optimize);
        /// Registers per thread
        registers: u32 = device.default_registers, "registers", Heeded::From(Stage::Optimize);
        /// The most lanes in one instruction or message: 16 or 32
        max_lanes: u32 = 32, "max-lanes", Heeded::From(Stage::Legalize);
        /// Of every 128 registers, how many one private array may take
        promote_array_registers: u32 = 48, "promote-array-registers", Heeded::From(Stage::Optimize);
        /// Of every 128 registers, how many may be in use where a private array is promoted
        promote_total_registers: u32 = 90, "promote-total-registers", Heeded::From(Stage::Optimize);
        /// Bytes of stack per thread for recursion, and for functions of other modules
        stack_bytes: u32 = 8192, "stack-bytes", Heeded::From(Stage::Memory);
        /// Fuse floating-point products into sums even without the `contract` flag
        always_fuse: bool = false, "always-fuse", Heeded::From(Stage::Optimize);
        /// Note the register pressure of each source line on its `visa.kernel`, as the driver always does
        note_pressure: bool = false, "note-pressure", Heeded::InPassesAlone;
        /// Lay out the arguments for the CM runtime, which takes only vISA
        cm_runtime: bool = false, "cm-runtime", Heeded::AfterPasses;
    }
}

/// A row of the table.
#[non_exhaustive]
pub struct TargetOption {
    pub name: &'static str,
    pub help: &'static str,
    pub heeded: Heeded,
    /// What stands for the value in a tool's help. A switch has none.
    pub placeholder: Option<&'static str>,
    /// The values that a tool's help lists.
    pub choices: fn() -> Vec<&'static str>,
    parse: fn(&str) -> Result<Options, String>,
    print: fn(&Options) -> Option<String>,
    clear: fn(&mut Options),
}

/// Where an option has its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heeded {
    /// In the code, from this stage on. The IR records it from then on.
    From(Stage),
    /// In the IR but not in the code, so the tools have no flag for it.
    InPassesAlone,
    /// In the driver, so no pass of the stages takes it.
    AfterPasses,
}

impl TargetOption {
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|option| option.name == name)
    }

    /// This option alone, with the value `text`.
    pub fn parse(&self, text: &str) -> Result<Options, String> {
        (self.parse)(text)
    }

    /// The value that it has on each device, unless it is given.
    pub fn default_value(&self) -> Option<String> {
        let mut values = Device::all().iter().map(|device| (self.print)(&Target::new(device).into()));
        let first = values.next()?;
        first.clone().filter(|_| values.all(|value| value == first))
    }

    /// As a pass describes it, for as long as the process runs.
    pub fn for_pass(&self) -> PassOption {
        let default = self.default_value().map(|value| format!(" (default {value})")).unwrap_or_default();
        PassOption { name: self.name, help: format!("{}{default}", self.help).leak() }
    }
}

/// What a [`Target`] was made from. It makes no difference between two of them.
#[derive(Clone, Copy, Debug, Eq)]
struct Provenance(Options);

impl PartialEq for Provenance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Options {
    /// Those among a pass's options that the table has.
    pub fn among(given: &[(&str, String)]) -> Result<Self, String> {
        let mut known = given.iter().filter_map(|(name, text)| Some(TargetOption::named(name)?.parse(text)));
        known.try_fold(Self::default(), |all, option| Ok(option?.or(all)))
    }

    pub(crate) fn only(mut self, keeps: impl Fn(&TargetOption) -> bool) -> Self {
        TargetOption::ALL.iter().filter(|option| !keeps(option)).for_each(|option| (option.clear)(&mut self));
        self
    }

    /// The first option that both have and disagree on, with the two values.
    pub fn conflict(self, other: Self) -> Option<(&'static str, [String; 2])> {
        TargetOption::ALL.iter().find_map(|option| {
            let values = [(option.print)(&self)?, (option.print)(&other)?];
            (values[0] != values[1]).then_some((option.name, values))
        })
    }
}

/// The last value of each name counts.
impl FromStr for Options {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut options = Self::default();
        for word in text.split_whitespace() {
            let known = word.split_once('=').and_then(|(name, text)| Some((TargetOption::named(name)?, text)));
            let (option, text) =
                known.ok_or_else(|| format!("`{word}` is not NAME=VALUE for an option of genx-pipeline"))?;
            options = option.parse(text)?.or(options);
        }
        Ok(options)
    }
}

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |option: &TargetOption| Some(format!("{}={}", option.name, (option.print)(self)?));
        f.write_str(&Vec::from_iter(TargetOption::ALL.iter().filter_map(word)).join(" "))
    }
}

/// The type of an option.
trait OptionValue: Sized {
    const PLACEHOLDER: Option<&str>;

    fn parse(name: &str, text: &str) -> Result<Self, String>;
    fn print(self) -> String;

    fn choices() -> Vec<&'static str> {
        vec![]
    }
}

impl OptionValue for u32 {
    const PLACEHOLDER: Option<&str> = Some("N");

    fn parse(name: &str, text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| format!("`{name}={text}` needs a number"))
    }

    fn print(self) -> String {
        self.to_string()
    }
}

impl OptionValue for bool {
    const PLACEHOLDER: Option<&str> = None;

    fn parse(name: &str, text: &str) -> Result<Self, String> {
        u32::parse(name, text).map(|number| number != 0)
    }

    fn print(self) -> String {
        u32::from(self).print()
    }
}

impl OptionValue for &'static Device {
    const PLACEHOLDER: Option<&'static str> = Some("D");

    fn parse(_: &str, text: &str) -> Result<Self, String> {
        Device::by_name(text).map_err(|unknown| unknown.to_string())
    }

    fn print(self) -> String {
        self.product_name().to_owned()
    }

    fn choices() -> Vec<&'static str> {
        Device::all().iter().map(|device| device.name).collect()
    }
}

/// For enums whose `ALL` names each value.
macro_rules! choices {
    ($($ty:ty: $placeholder:literal),*) => {$(
        impl OptionValue for $ty {
            const PLACEHOLDER: Option<&str> = Some($placeholder);

            fn parse(name: &str, text: &str) -> Result<Self, String> {
                let unknown = || format!("`{name}` cannot be `{text}`, only one of {}", Self::choices().join(", "));
                Self::ALL.iter().find(|row| row.0 == text).map(|row| row.1).ok_or_else(unknown)
            }

            fn print(self) -> String {
                Self::ALL.iter().filter(|row| row.1 == self).map(|row| row.0).collect()
            }

            fn choices() -> Vec<&'static str> {
                Self::ALL.iter().map(|row| row.0).collect()
            }
        }
    )*};
}

choices!(OpLevel: "LEVEL", Memrefs: "HOW");
