//! Finished games, added to a PGN file one whole game at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use trebuchet_movegen::Color;
use trebuchet_movegen::notation::pgn::{Game, Ply};

use super::record::{Ending, Fault, PlayedMove};
use super::{GameRecord, Hall};
use crate::ArenaError;
use crate::client::Score;

pub(super) struct PgnFile<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> PgnFile<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self, ArenaError> {
        let opened = File::options().append(true).create(true).open(path).and_then(|mut file| {
            // Only a regular file has a length, and can be read back.
            if file.metadata()?.len() > 0 && !ends_with_blank_line(path) {
                file.write_all(b"\n\n")?;
            }
            Ok(Self { path, file })
        });
        opened.map_err(|error| ArenaError::file(path, error))
    }

    pub(super) fn append(&mut self, record: &GameRecord, hall: &Hall) -> Result<(), ArenaError> {
        self.write_whole(&to_pgn(record, hall).to_string())
            .map_err(|error| ArenaError::file(self.path, error))
    }

    /// A full disk must not leave half a game behind.
    fn write_whole(&mut self, text: &str) -> io::Result<()> {
        let length = self.file.metadata()?.len();
        self.file.write_all(text.as_bytes()).inspect_err(|_| drop(self.file.set_len(length)))
    }
}

fn ends_with_blank_line(path: &Path) -> bool {
    let mut end = [0; 2];
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::End(-2))?;
        file.read_exact(&mut end)
    });
    read.is_ok() && end == *b"\n\n"
}

fn to_pgn(record: &GameRecord, hall: &Hall) -> Game {
    let opening = &record.fixture.opening;
    let mut game = Game::new(opening.start);
    game.chess960 = hall.conditions.openings.is_chess960();
    game.result = record.result();

    let line = &mut game.main_line;
    line.plies.extend(opening.moves.iter().map(|&mv| Ply::new(mv).with_comment("book")));
    line.plies.extend(record.moves.iter().map(|mv| Ply::new(mv.mv).with_comment(comment(mv))));
    match line.plies.last_mut() {
        Some(last) => last.comment += &format!(", {}", record.ending),
        None => line.comment = record.ending.to_string(),
    }

    game.set_tag("Event", "Trebuchet match");
    game.set_tag("Date", today());
    game.set_tag("Round", record.number());
    for side in Color::ALL {
        game.set_tag(&side.to_string(), &record.names[side.index()]);
    }
    let controls = record.fixture.players.map(|player| hall.players[player].pace.time_control);
    match controls.map(|control| control.map_or("-".into(), |control| control.to_string())) {
        [white, black] if white == black => game.set_tag("TimeControl", white),
        [white, black] => {
            game.set_tag("WhiteTimeControl", white);
            game.set_tag("BlackTimeControl", black);
        }
    }
    game.set_tag("PlyCount", game.main_line.plies.len());
    game.set_tag("Termination", termination(&record.ending));
    game
}

/// The form that other runners write and rating tools read: `+0.31/12 0.045s`.
fn comment(played: &PlayedMove) -> String {
    let time = format!("{:.3}s", played.elapsed.as_secs_f64());
    let score = match played.score {
        None => return time,
        Some(Score::Centipawns(centipawns)) => format!("{:+.2}", f64::from(centipawns) / 100.0),
        // By the same custom, mates are counted in plies.
        Some(Score::Mate(moves @ 1..)) => format!("+M{}", 2 * i64::from(moves) - 1),
        Some(Score::Mate(moves)) => format!("-M{}", -2 * i64::from(moves)),
    };
    format!("{score}/{} {time}", played.depth.unwrap_or(0))
}

/// The values that the PGN standard defines.
fn termination(ending: &Ending) -> &'static str {
    match ending {
        Ending::Rules(_) => "normal",
        Ending::AdjudicatedWin(_) | Ending::AdjudicatedDraw | Ending::TooLong => "adjudication",
        Ending::Forfeit(_, Fault::Time) | Ending::TimeAgainstBareKing(_) => "time forfeit",
        Ending::Forfeit(_, Fault::IllegalMove(_)) => "rules infraction",
        Ending::Forfeit(_, Fault::Hang(_) | Fault::Crash(_)) => "abandoned",
    }
}

fn today() -> String {
    let now = humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH));
    now.to_string().split('T').next().unwrap_or_default().replace('-', ".")
}
