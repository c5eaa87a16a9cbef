//! `trebuchet pawns`: pawn endings as sums of combinatorial games.

mod position;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use trebuchet_output::{Kind, Output, write_marked};
use trebuchet_pawns::{Dictionary, Fortress, Kings, Notation, Sum};

use super::terminal::Format;

/// Explain pawn endings as sums of games: who wins, and by how much
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trebuchet pawns position \"8/1p5p/p7/4k3/4Pp2/5K1P/PP6/8 w\"
  trebuchet pawns sum \"gap 2 contested + gap 1 black-stuck\"")]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Position(position::Arguments),
    /// Add up idealised files, each a white and a black pawn with a gap between them
    #[command(after_help = "Clauses:
  white-double, black-double  that pawn's first move may close the gap by two
  white-stuck, black-stuck    that pawn cannot move
  contested                   the first pawn to move leaves the other stuck

Example:
  trebuchet pawns sum \"gap 2 contested + gap 3 white-double\" --svg sum.svg")]
    Sum {
        /// Up to 16 files joined by `+`, each `gap N` (at most 10) and any clauses
        #[arg(required = true, value_name = "SUM")]
        words: Vec<String>,
        #[command(flatten)]
        names: Names,
        #[command(flatten)]
        output: Rendering,
    },
    /// List the value of every combination of clauses, and the kind of value that each gives
    #[command(after_help = "Example:\n  trebuchet pawns dictionary --ascii")]
    Dictionary {
        #[command(flatten)]
        names: Names,
        #[command(flatten)]
        format: Format,
    },
    /// Show where a king that can choose between files makes the sum wrong
    #[command(after_help = "Example:\n  trebuchet pawns kings --files 3")]
    Kings {
        /// How many files, at most 6
        #[arg(long, default_value_t = 2, value_name = "N")]
        files: usize,
        #[command(flatten)]
        names: Names,
        #[command(flatten)]
        format: Format,
    },
    /// Show which wins against a fortress a move-counting rule takes away
    #[command(
        after_help = "Example:\n  trebuchet pawns fortress --preparation 10 --counter 6 --svg fortress.svg"
    )]
    Fortress {
        /// The longest preparation of a breakthrough to try, at most 60
        #[arg(long, default_value_t = 8, value_name = "MOVES")]
        preparation: usize,
        /// The longest count before a draw is declared to try, at most 60
        #[arg(long, default_value_t = 8, value_name = "MOVES")]
        counter: usize,
        #[command(flatten)]
        output: Rendering,
    },
}

#[derive(clap::Args, Clone, Copy)]
struct Names {
    /// Write values in plain ASCII, such as vv* and 3.^
    #[arg(long)]
    ascii: bool,
}

impl Names {
    fn notation(self) -> Notation {
        if self.ascii { Notation::Ascii } else { Notation::Unicode }
    }
}

#[derive(clap::Args)]
struct Rendering {
    /// Also draw it in this file; with no file, print only the drawing
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Rendering {
    fn write<R: Serialize + Display>(
        self,
        work: impl FnOnce() -> anyhow::Result<R>,
        draw: fn(&R) -> String,
    ) -> anyhow::Result<()> {
        if self.svg.as_deref() == Some(Path::new("-")) {
            anyhow::ensure!(!self.format.json, "beside --json, --svg needs a file");
            let svg = draw(&work()?);
            return Ok(write_marked(Kind::Drawing, &mut io::stdout(), |to| write!(to, "{svg}"))?);
        }
        let svg = self.svg.map(|path| Output::claim(path, Kind::Drawing)).transpose()?;
        let report = work()?;
        if let Some(svg) = svg {
            svg.replace(|file| file.write_all(draw(&report).as_bytes()))?;
        }
        self.format.print(&report)
    }
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.command {
        Command::Position(arguments) => position::run(&arguments),
        Command::Sum { words, names, output } => {
            output.write(|| Ok(Sum::new(&words.join(" "), names.notation())?), Sum::svg)
        }
        Command::Dictionary { names, format } => format.print(&Dictionary::new(names.notation())),
        Command::Kings { files, names, format } => {
            format.print(&Kings::new(files, names.notation())?)
        }
        Command::Fortress { preparation, counter, output } => {
            output.write(|| Ok(Fortress::new(preparation, counter)?), Fortress::svg)
        }
    }
}
