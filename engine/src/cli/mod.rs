//! The command line: one module for each subcommand.

mod analyse;
mod annotate;
mod bench;
mod datagen;
mod eval;
mod evaluator_args;
mod generation;
mod import;
mod learning;
mod listing;
mod r#match;
mod ordered;
mod pawns;
mod perft;
mod pgn_files;
mod rate;
mod records;
mod report_files;
mod reports;
mod root_args;
mod search_args;
mod solve;
mod spsa;
mod suite;
mod syzygy;
mod syzygy_args;
mod terminal;
mod text_args;
mod train;
mod train_network;
mod train_policy;
mod tune;
mod verify;
mod wdl;

use std::io::{self, BufReader, Cursor, Write};
use std::process::ExitCode;
use std::{env, panic, thread};

use clap::{Parser, Subcommand};
use trebuchet_search::STACK_SIZE;

use crate::uci;

/// A UCI chess engine. With no arguments it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "trebuchet", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Bench(bench::Arguments),
    Perft(perft::Arguments),
    Solve(solve::Arguments),
    Verify(verify::Arguments),
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    Annotate(annotate::Arguments),
    Suite(suite::Arguments),
    Syzygy(syzygy::Arguments),
    Datagen(datagen::Arguments),
    Import(import::Arguments),
    Eval(eval::Arguments),
    Pawns(pawns::Arguments),
    Tune(tune::Arguments),
    Train(train::Arguments),
    Generation(generation::Arguments),
    Wdl(wdl::Arguments),
    Match(r#match::Arguments),
    Rate(rate::Arguments),
    Spsa(spsa::Arguments),
}

/// Runs the program with the arguments of this process.
pub fn main() -> ExitCode {
    match on_a_deep_stack(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    if let Some(script) = uci_script() {
        return Ok(uci::serve(Cursor::new(script))?);
    }
    let Some(command) = Arguments::parse().command else {
        return Ok(uci::serve(BufReader::new(io::stdin()))?);
    };
    match command {
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Perft(arguments) => perft::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Analyse(arguments) => analyse::run(&arguments),
        Command::Annotate(arguments) => annotate::run(arguments),
        Command::Suite(arguments) => suite::run(&arguments),
        Command::Syzygy(arguments) => syzygy::run(&arguments),
        Command::Datagen(arguments) => datagen::run(arguments),
        Command::Import(arguments) => import::run(&arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Pawns(arguments) => pawns::run(arguments),
        Command::Train(arguments) => train::run(arguments),
        Command::Generation(arguments) => generation::run(arguments),
        Command::Tune(arguments) => tune::run(arguments),
        Command::Wdl(arguments) => wdl::run(&arguments),
        Command::Match(arguments) => r#match::run(arguments),
        Command::Rate(arguments) => rate::run(&arguments),
        Command::Spsa(arguments) => spsa::run(arguments),
    }
}

/// OpenBench gives UCI commands as arguments, such as `"genfens 8 seed 1 book None" quit`, and
/// expects each to run to its end.
fn uci_script() -> Option<String> {
    let mut commands: Vec<_> =
        env::args_os().skip(1).map(|text| text.to_string_lossy().into_owned()).collect();
    let has_quit = commands.pop_if(|last| last == "quit").is_some();
    let is_sentence = |first: &String| first.contains(' ') && !first.starts_with('-');
    (has_quit || commands.first().is_some_and(is_sentence)).then(|| commands.join("\n"))
}

/// The main thread of a Windows program has too little stack for a search.
fn on_a_deep_stack(work: fn() -> anyhow::Result<()>) -> anyhow::Result<()> {
    let thread = thread::Builder::new().stack_size(STACK_SIZE).spawn(work)?;
    thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
