//! A strict client: it holds every answer to what tournament runners demand.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use trebuchet_movegen::{Game, Move};
use trebuchet_search::Algorithm;

use crate::support::BINARY;

/// Only a hang takes this long, even on a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Uci {
    pub child: Child,
    lines: Receiver<String>,
    /// What the engine should be searching, where the test has said so.
    game: Option<Game>,
}

/// Runs `test` on a fresh engine for each search, and checks that it still answers afterwards.
pub fn with_each_search(test: impl Fn(&mut Uci)) {
    for algorithm in Algorithm::ALL {
        let mut uci = Uci::start();
        eprintln!("with the search {algorithm}");
        assert_eq!(uci.set("Search", algorithm), [""; 0]);
        test(&mut uci);
        if uci.child.stdin.is_some() {
            uci.ready();
        }
    }
}

impl Uci {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("it starts");
        let stdout = BufReader::new(child.stdout.take().expect("the output is piped"));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            stdout.lines().try_for_each(|line| sender.send(line.expect("the output is UTF-8")))
        });
        Self { child, lines, game: Some(Game::default()) }
    }

    pub fn start() -> Self {
        let mut uci = Self::spawn(&mut Command::new(BINARY));
        uci.ask("uci", "uciok");
        uci.ready();
        uci
    }

    pub fn send(&mut self, commands: impl AsRef<[u8]>) {
        let stdin = self.child.stdin.as_mut().expect("the input is open");
        stdin.write_all(&[commands.as_ref(), b"\n"].concat()).expect("the engine is alive");
    }

    /// The lines up to the first that starts with `last`, which is included.
    pub fn read_until(&mut self, last: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(error) => panic!("no `{last}` after {lines:#?}: {error}"),
            }
        }
        lines
    }

    pub fn ask(&mut self, commands: &str, last: &str) -> Vec<String> {
        self.send(commands);
        self.read_until(last)
    }

    /// The lines that come before `readyok`.
    pub fn ready(&mut self) -> Vec<String> {
        let mut lines = self.ask("isready", "readyok");
        assert_eq!(lines.pop().as_deref(), Some("readyok"));
        lines
    }

    pub fn set(&mut self, name: &str, value: impl std::fmt::Display) -> Vec<String> {
        self.send(format!("setoption name {name} value {value}"));
        self.ready()
    }

    /// Sets up a valid position: `startpos` or a FEN, and perhaps `moves`.
    pub fn position(&mut self, text: &str) -> &mut Self {
        let (start, moves) = text.split_once(" moves").unwrap_or((text, ""));
        let (prefix, mut game) = match start {
            "startpos" => ("", Game::default()),
            fen => ("fen ", Game::new(fen.parse().expect("the FEN is valid"))),
        };
        for word in moves.split_whitespace() {
            match word {
                "0000" => assert!(game.pass()),
                _ => game.play(game.position().parse_uci(word).expect("the move is legal")),
            }
        }
        self.game = Some(game);
        self.send(format!("position {prefix}{text}"));
        self
    }

    /// Sends `position` with arguments that this client does not follow.
    pub fn unchecked_position(&mut self, arguments: &str) -> &mut Self {
        self.game = None;
        self.send(format!("position {arguments}"));
        self
    }

    pub fn go(&mut self, limits: &str) -> Answer {
        self.send(format!("go {limits}"));
        self.answer()
    }

    pub fn answer(&mut self) -> Answer {
        let lines = self.read_until("bestmove");
        self.checked(lines)
    }

    pub fn checked(&self, lines: Vec<String>) -> Answer {
        let answer = Answer { lines };
        self.game.iter().for_each(|game| answer.check(game));
        answer
    }

    /// The moves that `go perft 1` lists.
    pub fn legal_moves(&mut self) -> Vec<String> {
        let lines = self.ask("go perft 1", "Nodes searched");
        lines
            .iter()
            .filter_map(|line| line.strip_suffix(": 1"))
            .filter(|mv| !mv.contains(' '))
            .map(String::from)
            .collect()
    }

    /// The lines that are left when the engine has exited, which it must do with success.
    pub fn await_exit(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("still running after {lines:#?}"),
            }
        }
        self.child.stdin = None;
        assert!(self.child.wait().expect("it was started").success());
        lines
    }
}

impl Drop for Uci {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The word after `name`.
pub fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|&word| word != name).nth(1)
}

pub fn number(line: &str, name: &str) -> i64 {
    field(line, name)
        .and_then(|word| word.parse().ok())
        .unwrap_or_else(|| panic!("no {name} in `{line}`"))
}

pub fn mentions(lines: &[String], text: &str) -> bool {
    lines.iter().any(|line| line.starts_with("info string") && line.contains(text))
}

/// All that one `go` printed.
#[derive(Debug)]
pub struct Answer {
    pub lines: Vec<String>,
}

impl Answer {
    pub fn best(&self) -> &str {
        self.lines.last().and_then(|line| field(line, "bestmove")).expect("it ends in a move")
    }

    pub fn scored(&self) -> impl DoubleEndedIterator<Item = &str> {
        let is_scored = |line: &&str| line.starts_with("info depth") && line.contains(" score ");
        self.lines.iter().map(String::as_str).filter(is_scored)
    }

    /// The last line about the best move.
    pub fn verdict(&self) -> &str {
        let is_first = |line: &&str| field(line, "multipv").is_none_or(|rank| rank == "1");
        self.scored().rfind(is_first).unwrap_or_else(|| panic!("no score in {self:#?}"))
    }

    /// Such as `cp 20` or `mate -3`.
    pub fn score(&self) -> String {
        let unit = field(self.verdict(), "score").expect("it is scored");
        format!("{unit} {}", number(self.verdict(), unit))
    }

    fn check(&self, game: &Game) {
        for line in &self.lines {
            assert_eq!(&line.split_whitespace().collect::<Vec<_>>().join(" "), line);
        }
        self.scored().for_each(|line| check_variation(line, game));
        let verdict = self.verdict();
        assert!(!verdict.contains("bound"), "{verdict}");
        assert_eq!(field(verdict, "pv").unwrap_or("0000"), self.best(), "{self:#?}");
        if let Some(reply) = self.lines.last().and_then(|line| field(line, "ponder")) {
            legal(&played(game, self.best()), reply);
        }
    }
}

fn legal(game: &Game, word: &str) -> Move {
    game.position().parse_uci(word).unwrap_or_else(|error| panic!("{}: {error}", game.position()))
}

fn played(game: &Game, word: &str) -> Game {
    let mut next = game.clone();
    next.play(legal(game, word));
    next
}

/// It is legal, stops where the game would, and is the whole of any mate that it claims.
fn check_variation(line: &str, root: &Game) {
    let Some((_, variation)) = line.split_once(" pv ") else { return };
    assert!(number(line, "time") >= 0 && number(line, "nps") >= 0);
    let (mut game, mut plies) = (root.clone(), 0);
    for word in variation.split(' ') {
        assert!(plies == 0 || game.outcome().is_none(), "past the end of the game: {line}");
        (game, plies) = (played(&game, word), plies + 1);
    }
    if line.contains(" mate ") && !line.contains("bound") {
        let moves = number(line, "mate");
        assert_eq!(plies, if moves > 0 { 2 * moves - 1 } else { -2 * moves }, "{line}");
        assert!(game.position().is_checkmate(), "{line}");
    }
}
