//! Finished games, added to a PGN file one whole game at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use trebuchet_movegen::Color;
use trebuchet_movegen::notation::pgn::{Game, Ply};
use trebuchet_output::Output;

use super::clock::seconds;
use super::record::{Fault, PlayedMove, Termination};
use super::resume::MATCH_ID_TAG;
use super::{GamePool, GameRecord, Pace};
use crate::ArenaError;
use trebuchet_client::Score;

pub(super) struct PgnFile<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> PgnFile<'a> {
    pub(super) fn open(output: &'a Output) -> Result<Self, ArenaError> {
        let (path, mut file) = (output.path(), output.append().map_err(ArenaError::Output)?);
        // Only a regular file has a length, and can be read back.
        if file.metadata().is_ok_and(|metadata| metadata.len() > 0) && !ends_with_blank_line(path) {
            file.write_all(b"\n\n").map_err(|error| ArenaError::file(path, error))?;
        }
        Ok(Self { path, file })
    }

    pub(super) fn append(
        &mut self,
        record: &GameRecord,
        pool: &GamePool,
    ) -> Result<(), ArenaError> {
        let text = to_pgn(record, pool).to_string();
        self.write_whole(&text).map_err(|error| ArenaError::file(self.path, error))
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

fn to_pgn(record: &GameRecord, pool: &GamePool) -> Game {
    let opening = &record.scheduled.opening;
    let mut game = Game::new(opening.start);
    game.chess960 = pool.conditions.openings.is_chess960();
    game.result = record.result();

    let line = &mut game.main_line;
    line.plies.extend(opening.moves.iter().map(|&mv| Ply::new(mv).with_comment("book")));
    line.plies.extend(record.moves.iter().map(|mv| Ply::new(mv.mv).with_comment(comment(mv))));
    match line.plies.last_mut() {
        Some(last) => last.comment += &format!(", {}", record.termination),
        None => line.comment = record.termination.to_string(),
    }

    game.set_tag("Event", "Trebuchet match");
    game.set_tag("Date", today());
    game.set_tag("Round", record.number());
    for side in Color::ALL {
        game.set_tag(&side.to_string(), &record.names[side.index()]);
    }
    let [white, black] =
        record.scheduled.players.map(|player| limit_tags(pool.players[player].pace));
    for ((name, white), (_, black)) in white.into_iter().zip(black) {
        let tags = if white == black {
            vec![("", white)]
        } else {
            vec![("White", white), ("Black", black)]
        };
        for (side, value) in tags {
            value.inspect(|value| game.set_tag(&format!("{side}{name}"), value));
        }
    }
    game.set_tag("PlyCount", game.main_line.plies.len());
    game.set_tag("Termination", termination(&record.termination));
    if let Some(id) = &pool.match_id {
        game.set_tag(MATCH_ID_TAG, id);
    }
    // Written only for Chess960, which Cute Chess knows by no other name.
    game.set_tag("Variant", "fischerandom");
    game
}

fn limit_tags(pace: Pace) -> [(&'static str, Option<String>); 4] {
    [
        ("TimeControl", Some(pace.time_control.map_or("-".into(), |control| control.to_string()))),
        ("MoveTime", pace.time.map(|time| seconds(time).to_string())),
        ("NodeLimit", pace.nodes.map(|nodes| nodes.to_string())),
        ("DepthLimit", pace.depth.map(|depth| depth.to_string())),
    ]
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
fn termination(termination: &Termination) -> &'static str {
    match termination {
        Termination::Rules(_) => "normal",
        Termination::AdjudicatedWin(_) | Termination::AdjudicatedDraw | Termination::TooLong => {
            "adjudication"
        }
        Termination::Forfeit(_, Fault::Time) | Termination::DrawOnTime(_) => "time forfeit",
        Termination::Forfeit(_, Fault::IllegalMove(_)) => "rules infraction",
        Termination::Forfeit(_, Fault::Hang(_) | Fault::Crash(_)) => "abandoned",
    }
}

fn today() -> String {
    let now = humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH));
    now.to_string().split('T').next().unwrap_or_default().replace('-', ".")
}
