//! Prints `genx/options.pyi`, which gives type checkers and editors the options. A test keeps that file up to date.

use std::{ffi::OsString, process::ExitCode};

use clap::{Arg, Args};
use genx::files;

use crate::{
    compile::CompileOptions,
    keywords::{command_of, in_keywords, is_switch, keyword, may_be_repeated},
    run::RunOptions,
};

const HEAD: &str = "\
# Generated from the options of the command line by `genx-tools stub`.

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Literal, TypedDict
";

pub fn main(_: Vec<OsString>) -> ExitCode {
    let classes = [class::<CompileOptions>("CompileOptions"), class::<RunOptions>("RunOptions")];
    files::print(HEAD.to_owned() + &classes.concat())
        .map_err(files::say)
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn class<Options: Args>(name: &str) -> String {
    let command = command_of::<Options>();
    let field = |option: &Arg| {
        let help = in_keywords(&option.get_help().unwrap_or_default().to_string(), &command);
        format!("    {}: {}\n    \"\"\"{help}\"\"\"\n", keyword(option), python_type(option))
    };
    format!("\nclass {name}(TypedDict, total=False):\n{}", String::from_iter(command.get_arguments().map(field)))
}

fn python_type(option: &Arg) -> &'static str {
    let placeholder = option.get_value_names().and_then(<[_]>::first).map_or("", |name| name.as_str());
    match placeholder {
        _ if !option.get_num_args().is_some_and(|count| count.takes_values()) => "bool",
        _ if is_switch(option) => "bool | str",
        "N" | "SECONDS" => "int",
        "N|auto" => "int | Literal[\"auto\"]",
        "X,Y,Z" => "int | Sequence[int]",
        "ID=TYPE:VALUE" => "Mapping[int, str]",
        "PROGRAM" | "FOLDER" => "str | PathLike[str]",
        _ if placeholder == "LIST" || may_be_repeated(option) => "str | Sequence[str]",
        _ => "str",
    }
}
