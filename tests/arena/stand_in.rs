//! A tiny engine that misbehaves to order. It is this test program, run again with a marker.

use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{env, process, thread};

use trebuchet_arena::client::{Client, Limits, Program};
use trebuchet_movegen::Position;

const MARKER: &str = "be-a-stand-in";
const HANDSHAKE: &str = "
id name Stand-in
option name Fault type string default none
option name Worth type spin default 0 min -10000 max 10000
option name Log type string default <empty>
option name UCI_Chess960 type check default false
uciok";

pub fn program() -> Program {
    let mut program = Program::new(env::current_exe().unwrap());
    let entry = "arena::stand_in::it_plays_legal_moves";
    program.arguments = [entry, MARKER, "--exact", "--nocapture"].map(String::from).into();
    program
}

/// Also the way in for the stand-in itself.
#[test]
fn it_plays_legal_moves() {
    if env::args().any(|argument| argument == MARKER) {
        StandIn::default().serve();
    }
    let (interrupt, start) = (AtomicBool::new(false), Position::start());
    let mut client = Client::start(&program(), &interrupt).unwrap();
    let reply = client.search(&start, &[], &Limits::default(), None, |_| ControlFlow::Continue(()));
    assert!(start.parse_uci(&reply.unwrap().best_move).is_ok());
}

#[derive(Default)]
struct StandIn {
    fault: String,
    /// The score that it reports, whatever the position.
    worth: i32,
    log: Option<File>,
    position: Option<Position>,
    games: u32,
}

impl StandIn {
    fn serve(mut self) -> ! {
        for line in io::stdin().lines().map_while(Result::ok) {
            if let Some(log) = &mut self.log {
                log.write_all(format!("{} {line}\n", process::id()).as_bytes()).unwrap();
            }
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["uci"] => say(HANDSHAKE),
                ["isready"] => say("readyok"),
                ["setoption", "name", name, "value", ref value @ ..] => {
                    self.set(name, value.join(" "))
                }
                ["ucinewgame"] => self.begin_game(),
                ["position", ref words @ ..] => self.position = Some(position(words)),
                ["go", ..] => self.go(),
                ["stop"] => self.play(),
                ["quit"] if self.fault == "linger" => hang(),
                ["quit"] => break,
                _ => {}
            }
        }
        process::exit(0)
    }

    fn set(&mut self, name: &str, value: String) {
        match name {
            "Fault" => self.fault = value,
            "Worth" => self.worth = value.parse().unwrap(),
            "Log" => self.log = File::options().append(true).create(true).open(value).ok(),
            _ => {}
        }
    }

    fn begin_game(&mut self) {
        self.games += 1;
        if self.fault == "crash-between-games" && self.games == 2 {
            process::exit(4);
        }
    }

    fn go(&mut self) {
        match self.fault.as_str() {
            "crash" => {
                eprintln!("the {{table}} is \"corrupt\"");
                process::exit(3);
            }
            "hang" => hang(),
            "hang-in-third-game" if self.games == 3 => hang(),
            "flood" => loop {
                say("info string still thinking");
            },
            "think-until-stopped" => say("info depth 1 score cp 0"),
            "illegal" => say("bestmove a1a1"),
            "no-move" => say("bestmove"),
            "boast" => {
                say("info depth 99 score mate 1");
                self.play();
            }
            "babble" => {
                let _ = io::stdout().write_all(b"\xff\xfe\0\r\n\r\ninfo depth x score cp\r\n");
                say(&"bestmovie ".repeat(20_000));
                self.play();
            }
            _ => {
                say(&format!("info depth 2 score cp {} nodes 7", self.worth));
                say("info depth 2 multipv 2 score cp -999\ninfo depth 3 score cp 999 lowerbound");
                self.play();
            }
        }
    }

    /// Castles if it can, and otherwise plays a move that looks random.
    fn play(&self) {
        let position = self.position.unwrap();
        let moves = position.legal_moves();
        let any = moves[(position.key() % moves.len() as u64) as usize];
        let mv = moves.into_iter().find(|mv| mv.is_castle()).unwrap_or(any);
        say(&format!("bestmove {}", mv.to_uci(true)));
    }
}

fn position(words: &[&str]) -> Position {
    let mut parts = words.split(|&word| word == "moves");
    let start = match parts.next().unwrap() {
        ["fen", fields @ ..] => fields.join(" ").parse().unwrap(),
        _ => Position::start(),
    };
    parts.flatten().fold(start, |position, mv| position.play(position.parse_uci(mv).unwrap()))
}

fn say(text: &str) {
    if writeln!(io::stdout(), "{text}").is_err() {
        process::exit(0);
    }
}

/// Long enough for any test, yet not for ever, should one fail to end it.
fn hang() -> ! {
    thread::sleep(Duration::from_secs(300));
    process::exit(0)
}
