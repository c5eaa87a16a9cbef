//! From a line to a command.

use trebuchet_movegen::notation::text::MAX_LINE;
use trebuchet_search::Depth;

use super::genfens::GenFens;
use super::go::Go;
use super::input::{Line, split_word};
use crate::bench;

pub(super) enum Command {
    Stop,
    PonderHit,
    Quit,
    Task(Task),
}

/// A command that waits for its turn.
pub(super) enum Task {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    /// The words after `position`, or why they were not read.
    Position(Result<String, String>),
    Go(Box<Go>),
    Perft(u32),
    Bench(Depth),
    GenFens(GenFens),
    Display,
    Eval,
    Help,
    Error(String),
}

impl Command {
    /// Unknown words before the command are skipped, as UCI demands.
    pub fn parse(line: &Line) -> Option<Self> {
        let command = Self::find(&line.text);
        if !line.is_cut {
            return command;
        }
        let reason = format!("the line is longer than {} MiB", MAX_LINE >> 20);
        Some(Self::Task(match command {
            Some(Self::Task(Task::Position(_))) => Task::Position(Err(reason)),
            _ => Task::Error(reason),
        }))
    }

    fn find(text: &str) -> Option<Self> {
        let (first, _) = split_word(text)?;
        let mut rest = text;
        while let Some((word, arguments)) = split_word(rest) {
            rest = arguments;
            let task = match word.to_ascii_lowercase().as_str() {
                "stop" => return Some(Self::Stop),
                "ponderhit" => return Some(Self::PonderHit),
                "quit" => return Some(Self::Quit),
                "debug" | "register" => return None,
                "uci" => Task::Uci,
                "isready" => Task::IsReady,
                "ucinewgame" => Task::NewGame,
                "setoption" => set_option(arguments),
                "position" => Task::Position(Ok(arguments.into())),
                "go" => go(arguments),
                "bench" => bench(arguments),
                "genfens" => generate_openings(arguments),
                "d" => Task::Display,
                "eval" => Task::Eval,
                "help" => Task::Help,
                _ => continue,
            };
            return Some(Self::Task(task));
        }
        Some(Self::Task(Task::Error(format!("`{first}` is not a command: try `help`"))))
    }
}

/// The value is the rest of the line as it stands, since it may be a path.
fn set_option(mut rest: &str) -> Task {
    let mut name = Vec::new();
    while let Some((word, after)) = split_word(rest) {
        rest = after;
        if word.eq_ignore_ascii_case("value") {
            break;
        } else if !(name.is_empty() && word.eq_ignore_ascii_case("name")) {
            name.push(word);
        }
    }
    Task::SetOption { name: name.join(" "), value: rest.trim().into() }
}

fn go(arguments: &str) -> Task {
    /// No deeper count would ever end, and the recursion must fit the stack.
    const MAX_PERFT_DEPTH: u32 = 64;
    let Some(("perft", depth)) = split_word(arguments) else {
        return Task::Go(Box::new(Go::parse(arguments)));
    };
    match depth.trim().parse() {
        Ok(depth @ 0..=MAX_PERFT_DEPTH) => Task::Perft(depth),
        _ => Task::Error(format!("`go perft` needs a depth from 0 to {MAX_PERFT_DEPTH}")),
    }
}

fn bench(arguments: &str) -> Task {
    match arguments.trim() {
        "" => Task::Bench(bench::DEPTH),
        depth => match depth.parse() {
            Ok(depth @ 1..) => Task::Bench(depth),
            _ => Task::Error(format!("`bench` takes only a depth, not `{depth}`")),
        },
    }
}

fn generate_openings(arguments: &str) -> Task {
    match GenFens::parse(arguments) {
        Some(genfens) => Task::GenFens(genfens),
        None => Task::Error("expected `genfens COUNT seed NUMBER book PATH`".into()),
    }
}
