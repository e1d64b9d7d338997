//! The command line. Results go to standard output and messages to standard error. Exit 0 is
//! success, 1 a problem with the data, and 2 a usage error.

mod arguments;
mod bake;
mod check;
mod commands;
mod farm;
mod operations;
mod pictures;
mod project;
mod sample;
mod serve;
mod values;

use std::io::Write;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, FromArgMatches};
use limelight_api::Registry;

use arguments::Arguments;

/// With the names that the plugins add.
fn interface(registry: &Registry) -> clap::Command {
    let samples = PossibleValuesParser::new(registry.samples.iter().map(|sample| sample.name));
    let exports =
        PossibleValuesParser::new(registry.exporters.iter().map(|exporter| exporter.name));
    Arguments::command()
        .mut_subcommand("new", |new| {
            new.mut_args(|arg| {
                if arg.get_id() == "sample" { arg.value_parser(samples.clone()) } else { arg }
            })
        })
        .mut_subcommand("export", |export| {
            export.mut_args(|arg| {
                if arg.get_id() == "what" { arg.value_parser(exports.clone()) } else { arg }
            })
        })
        .mut_subcommand("do", |command| {
            let names = PossibleValuesParser::new(registry.operations.iter().map(|kind| kind.name));
            command.mut_args(|arg| {
                if arg.get_id() == "operation" { arg.value_parser(names.clone()) } else { arg }
            })
        })
}

pub fn main() -> ExitCode {
    let registry = crate::registry();
    let matches = interface(&registry).get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // A bare word that names no folder is more likely a mistyped command than a project.
    if let Some(word) =
        arguments.dir.as_ref().filter(|dir| dir.components().count() == 1 && !dir.exists())
    {
        let commands = Arguments::command()
            .get_subcommands()
            .map(|command| command.get_name().to_owned())
            .collect::<Vec<_>>()
            .join(", ");
        let message = format!(
            "`{}` is neither a project folder nor a command; the commands are {commands}",
            word.display()
        );
        Arguments::command().error(clap::error::ErrorKind::InvalidSubcommand, message).exit();
    }
    let outcome = match arguments.command {
        Some(command) => commands::run(&registry, command, &matches),
        None => crate::window::run(crate::registry, arguments.dir),
    };
    outcome.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        tell(format!("error: {error:#}"));
        ExitCode::FAILURE
    })
}

/// Prints a result. A reader that has stopped reading, as `head` does, is no error.
fn answer(text: impl std::fmt::Display) -> anyhow::Result<()> {
    match std::io::stdout().write_all(format!("{text}\n").as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            anyhow::bail!("the result could not be printed: {error}")
        }
        _ => Ok(()),
    }
}

fn tell(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// Shows the share that the work says is done, on a terminal.
fn with_bar<T>(work: impl FnOnce(&mut dyn FnMut(f32) -> bool) -> T) -> T {
    let bar = indicatif::ProgressBar::new(1000);
    let outcome = work(&mut |share| {
        bar.set_position((share * 1000.0) as u64);
        true
    });
    bar.finish_and_clear();
    outcome
}
