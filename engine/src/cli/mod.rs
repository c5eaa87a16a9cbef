//! The command line: one module for each subcommand.

mod datagen;
mod eval;
mod evaluator_args;
mod r#match;
mod terminal;
mod tune;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A UCI chess engine. With no arguments it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "trebuchet", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Datagen(datagen::Arguments),
    Eval(eval::Arguments),
    Tune(tune::Arguments),
    /// Play games between UCI programs, and measure the difference in Elo
    Match(r#match::Arguments),
}

/// Runs the program with the arguments of this process.
pub fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Some(command) = arguments.command else {
        return Ok(());
    };
    match command {
        Command::Datagen(arguments) => datagen::run(arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Tune(arguments) => tune::run(arguments),
        Command::Match(arguments) => r#match::run(arguments),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
