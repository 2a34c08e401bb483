//! A flag for each row of the table of options.

use std::ffi::OsStr;

use clap::{
    Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, Error, FromArgMatches,
    builder::{PossibleValue, TypedValueParser},
};
use genx_driver::{Heeded, Options, TargetOption};

/// The option that also takes `auto`.
const REGISTERS: &str = "registers";
/// Its other spellings, with the value that each implies.
const ALIASES: [(&str, Option<&str>); 2] = [("grf", None), ("large-grf", Some("256"))];

pub struct TargetFlags {
    pub given: Options,
    /// If the size of the register file is left to us, the flag that says so, as it was spelt.
    pub automatic_registers: Option<String>,
}

impl TargetFlags {
    /// Refuses options that the given device cannot have. Without a device, that takes the source.
    pub fn check(&self) -> Result<(), String> {
        self.given.device.map_or(Ok(()), |_| self.given.target().map(drop))
    }
}

impl Args for TargetFlags {
    fn augment_args(command: Command) -> Command {
        let options = TargetOption::ALL.iter().filter(|option| option.heeded != Heeded::InPassesAlone);
        let registers = TargetOption::named(REGISTERS).expect("the table has it");
        let alias = |(name, implied): (_, Option<_>)| {
            flag(name, registers, implied).help(format!("The same as --{REGISTERS} {}", implied.unwrap_or("N|auto")))
        };
        let spellings = ALIASES.map(|(name, _)| name).into_iter().chain([REGISTERS]);
        command.args(options.map(described)).args(ALIASES.map(alias)).group(ArgGroup::new("file size").args(spellings))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn described(option: &'static TargetOption) -> Arg {
    let more = if option.name == REGISTERS { ". `auto` takes more only if a kernel would spill" } else { "" };
    let default = option.default_value().unwrap_or_else(|| "that of the file".to_owned());
    match option.placeholder {
        Some(_) => flag(option.name, option, None).help(format!("{}{more} [default: {default}]", option.help)),
        None => flag(option.name, option, Some("1")).help(option.help),
    }
}

fn flag(name: &'static str, option: &'static TargetOption, implied: Option<&'static str>) -> Arg {
    let flag = Arg::new(name).long(name).value_parser(Parser(option));
    match implied {
        Some(value) => flag.action(ArgAction::Set).num_args(0).default_missing_value(value),
        None => {
            flag.value_name(if option.name == REGISTERS { Some("N|auto") } else { option.placeholder }.unwrap_or(name))
        }
    }
}

impl FromArgMatches for TargetFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let mut flags = Self { given: Options::default(), automatic_registers: None };
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        for name in matches.ids() {
            match matches.try_get_one(name.as_str()) {
                Ok(Some(Value::Given(option))) => self.given = option.or(self.given),
                Ok(Some(Value::Automatic)) => self.automatic_registers = Some(format!("--{name} auto")),
                _ => {}
            }
        }
        Ok(())
    }
}

#[derive(Clone)]
enum Value {
    Given(Options),
    Automatic,
}

#[derive(Clone)]
struct Parser(&'static TargetOption);

impl TypedValueParser for Parser {
    type Value = Value;

    fn parse_ref(&self, command: &Command, flag: Option<&Arg>, text: &OsStr) -> Result<Value, Error> {
        let &Self(option) = self;
        let parse = move |text: &str| match (option.name, text) {
            (REGISTERS, "auto") => Ok(Value::Automatic),
            _ => option.parse(text).map(Value::Given),
        };
        parse.parse_ref(command, flag, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new((self.0.choices)().into_iter().map(PossibleValue::new)))
    }
}
