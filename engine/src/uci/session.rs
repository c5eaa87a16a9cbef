//! Carrying out the client's commands, one after another.

use std::cell::LazyCell;
use std::io;

use trebuchet_movegen::{Game, Move};
use trebuchet_search::{Algorithm, Control, Depth, Event, Report, Searcher};

use super::command::Task;
use super::go::Go;
use super::inbox::Inbox;
use super::info::{InfoPrinter, Style};
use super::output::{send, tell};
use super::{handshake, perft, position};
use crate::{Engine, bench};

const HELP: &str = "\
Trebuchet is a chess engine for programs that speak UCI. By hand, try:
position startpos moves e2e4 e7e5
go movetime 1000 (or: go depth 12, go mate 3, go infinite and then stop, go perft 5)
d shows the board, eval explains it, uci lists the options, bench measures speed, quit ends.
For the other tools run `trebuchet --help`.";

pub(super) struct Session<'a> {
    inbox: &'a Inbox,
    /// Made on first use, so that the handshake waits for nothing.
    engine: LazyCell<Engine>,
    /// The last `position`, kept because `UCI_Chess960` changes what it means.
    position_arguments: Result<String, String>,
    /// After a bad `position` there is only the reason: the one before must not be searched.
    game: Result<Game, String>,
}

impl<'a> Session<'a> {
    pub fn new(inbox: &'a Inbox) -> Self {
        let (position_arguments, game) = (Ok("startpos".into()), Ok(Game::default()));
        Self { inbox, engine: LazyCell::new(Engine::new), position_arguments, game }
    }

    /// Fails only if a write does.
    pub fn run(mut self) -> io::Result<()> {
        while let Some(task) = self.inbox.next() {
            self.perform(task)?;
        }
        Ok(())
    }

    fn perform(&mut self, task: Task) -> io::Result<()> {
        match task {
            Task::Uci => send(handshake::text()),
            Task::IsReady => {
                LazyCell::force(&self.engine);
                send("readyok")
            }
            Task::NewGame => {
                self.engine.new_game();
                Ok(())
            }
            Task::SetOption { name, value } => self.set_option(&name, &value),
            Task::Position(arguments) => {
                self.position_arguments = arguments;
                self.read_position();
                self.game().map(drop)
            }
            Task::Go(go) => self.go(&go),
            Task::Perft(depth) => self.perft(depth),
            Task::Bench(depth) => self.bench(depth),
            Task::GenFens(genfens) => {
                let written = genfens.run(&self.inbox.begin());
                self.inbox.finish();
                written
            }
            Task::Display => self.display(),
            Task::Eval => match self.game()? {
                Some(game) => send(format_args!(
                    "The total is from White's side.\n\n{}",
                    self.engine.explain(game.position())
                )),
                None => Ok(()),
            },
            Task::Help => HELP.lines().try_for_each(tell),
            Task::Error(reason) => tell(reason),
        }
    }

    fn set_option(&mut self, name: &str, value: &str) -> io::Result<()> {
        let was_chess960 = self.engine.chess960;
        self.engine.set_option(name, value).or_else(tell)?;
        if self.engine.chess960 != was_chess960 {
            self.read_position();
        }
        self.pass_on_messages()
    }

    fn pass_on_messages(&mut self) -> io::Result<()> {
        self.engine.take_messages().into_iter().try_for_each(tell)
    }

    fn read_position(&mut self) {
        let arguments = self.position_arguments.as_deref().map_err(String::clone);
        self.game = arguments.and_then(|text| position::parse(text, self.engine.chess960));
    }

    /// The game, or else tells the client why there is none.
    fn game(&self) -> io::Result<Option<&Game>> {
        match &self.game {
            Ok(game) => Ok(Some(game)),
            Err(reason) => tell(format_args!("invalid position: {reason}")).map(|()| None),
        }
    }

    fn display(&self) -> io::Result<()> {
        let Some(position) = self.game()?.map(Game::position) else { return Ok(()) };
        let chess960 = self.engine.chess960;
        let fen = if chess960 { position.to_shredder_fen() } else { position.to_string() };
        let checkers: String = position.checkers().map(|square| format!(" {square}")).collect();
        let (board, key) = (position.diagram(), position.key());
        send(format_args!("{board}\n\nFen: {fen}\nKey: {key:016X}\nCheckers:{checkers}"))
    }

    fn go(&mut self, go: &Go) -> io::Result<()> {
        let control = self.inbox.begin();
        go.complaint.iter().try_for_each(tell)?;
        let root = self.game.as_ref().ok().map(|game| *game.position());
        let style = Style {
            chess960: self.engine.chess960,
            has_many_lines: self.engine.lines > 1,
            wdl_position: root.filter(|_| self.engine.shows_wdl),
        };
        let mut printer = InfoPrinter::new(style, &control);
        let mut report = Report::default();
        if let Some(game) = self.game()?.cloned() {
            report = self.search(game, go, &control, &mut printer)?;
            self.pass_on_messages()?;
            printer.conclude(&report)?;
        }
        self.inbox.hold(go.infinite || (go.is_endless() && report.best_move().is_some()));
        self.inbox.finish();
        // Some clients forget all that was said before `ponderhit`.
        if go.ponder && report.best_move().is_some() {
            printer.show(&report)?;
        }
        send(printer.best_move(&report))?;
        self.engine.forget_damaged_tables();
        Ok(())
    }

    fn search(
        &mut self,
        game: Game,
        go: &Go,
        control: &Control,
        printer: &mut InfoPrinter<'_>,
    ) -> io::Result<Report> {
        let limits = go.limits(game.position().side_to_move());
        let root_moves = go.search_moves.as_ref().map(|words| legal_moves(&game, words));
        let mut request = self.engine.request(game, limits);
        request.root_moves = root_moves.transpose()?;
        let listener = |event: Event<'_>| printer.hear(event);
        Ok(if go.is_endless() {
            self.engine.analyse(&request, control, listener)
        } else {
            self.engine.play(&request, control, listener)
        })
    }

    fn perft(&self, depth: u32) -> io::Result<()> {
        let (control, chess960) = (self.inbox.begin(), self.engine.chess960);
        let divide = |game: &Game| perft::divide(game.position(), depth, chess960, &control);
        let total = self.game()?.map(divide).transpose()?;
        self.inbox.finish();
        match total {
            Some(Some(total)) => send(format_args!("\nNodes searched: {total}")),
            Some(None) => tell("the count was stopped"),
            None => Ok(()),
        }
    }

    /// Ignores the options, so that its count is that of `trebuchet bench`.
    fn bench(&self, depth: Depth) -> io::Result<()> {
        let control = self.inbox.begin();
        let results = bench::run(&mut Searcher::new(), depth, Algorithm::default(), &control);
        self.inbox.finish();
        if control.is_stopped() { tell("the bench was stopped") } else { send(results) }
    }
}

/// The moves of `searchmoves` that can be played. The client is told of the first that cannot.
fn legal_moves(game: &Game, words: &[String]) -> io::Result<Vec<Move>> {
    let parsed = words.iter().map(|word| position::parse_move(game.position(), word));
    if let Some(error) = parsed.clone().find_map(Result::err) {
        tell(format_args!("in `searchmoves`, {error}"))?;
    }
    Ok(parsed.flatten().collect())
}
