//! Python's keyword arguments, as the options of a command line.

use std::collections::BTreeMap;

use clap::{Arg, ArgAction, Args, Command};
use serde::Deserialize;
use serde_json::Value;

use crate::worker::{Failure, Result};

#[derive(Deserialize)]
pub struct Keywords(BTreeMap<String, Value>);

impl Keywords {
    pub fn parse<Options: Args>(&self) -> Result<Options> {
        let (command, mut words) = (command_of::<Options>(), vec![]);
        for (name, value) in &self.0 {
            let option = command.get_arguments().find(|option| keyword(option) == *name).ok_or_else(|| {
                let names = Vec::from_iter(command.get_arguments().map(keyword)).join(", ");
                Failure::of_argument(format_args!("there is no option '{name}'; the options are {names}"))
            })?;
            words.extend(words_of(option, value));
        }
        let parsed = command.clone().try_get_matches_from(words).and_then(|found| Options::from_arg_matches(&found));
        parsed.map_err(|error| {
            let text = error.to_string();
            let first = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            Failure::of_argument(in_keywords(first.trim_end(), &command))
        })
    }
}

pub fn command_of<Options: Args>() -> Command {
    let mut command = Options::augment_args(Command::new("genx").no_binary_name(true).disable_help_flag(true));
    command.build();
    command
}

pub fn keyword(option: &Arg) -> String {
    option.get_long().unwrap_or_default().replace('-', "_")
}

/// Whether it can stand without a value.
pub fn is_switch(option: &Arg) -> bool {
    option.get_num_args().is_some_and(|count| count.min_values() == 0)
}

pub fn may_be_repeated(option: &Arg) -> bool {
    matches!(option.get_action(), ArgAction::Append)
}

/// `text`, with each of the options that it names as a keyword.
pub fn in_keywords(text: &str, command: &Command) -> String {
    command.get_arguments().fold(text.to_owned(), |text, option| {
        text.replace(&option.to_string(), &keyword(option)).replace(&flag(option), &keyword(option))
    })
}

fn flag(option: &Arg) -> String {
    format!("--{}", option.get_long().unwrap_or_default())
}

fn words_of(option: &Arg, value: &Value) -> Vec<String> {
    let word = |text: String| format!("{}={text}", flag(option));
    match value {
        Value::Null => vec![],
        Value::Bool(is_set) if is_switch(option) => Vec::from_iter(is_set.then(|| flag(option))),
        Value::Array(items) if may_be_repeated(option) => items.iter().map(text).map(word).collect(),
        Value::Object(pairs) => pairs.iter().map(|(key, value)| word(format!("{key}={}", text(value)))).collect(),
        _ => vec![word(text(value))],
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(text)).join(","),
        _ => value.to_string(),
    }
}
