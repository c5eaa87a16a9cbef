//! Reads the finished games of a match back from its PGN file, so that the match can resume.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use trebuchet_movegen::notation::pgn::{Game, GameResult, Reader, Record};
use trebuchet_movegen::notation::text::Lines;
use trebuchet_movegen::{Color, Move};

use super::record::{Fault, GameRecord, PlayedMove, ScheduledGame, Termination};
use super::{Conditions, Player};
use crate::ArenaError;
use crate::openings::Opening;

/// The tag that says to which match a game belongs.
pub(super) const MATCH_ID_TAG: &str = "MatchId";

/// A checksum of the players, openings and adjudication. The rest may change between runs.
/// It covers the programs' and networks' contents, since a rebuilt engine is another player.
pub(crate) fn match_id(players: &[Player], conditions: &Conditions, gauntlet: bool) -> String {
    let mut hasher = crc32fast::Hasher::new();
    for player in players {
        let program = &player.program;
        (&player.name, player.settings(), &program.arguments, &program.directory).hash(&mut hasher);
        hash_file(&program.path(), &mut hasher);
        for (_, file) in
            program.options.iter().filter(|(name, _)| name.eq_ignore_ascii_case("EvalFile"))
        {
            hash_file(&program.directory.clone().unwrap_or_default().join(file), &mut hasher);
        }
    }
    (&conditions.openings, conditions.adjudication, gauntlet).hash(&mut hasher);
    format!("{:08x}", hasher.finish())
}

/// A file that cannot be read, such as a program on `PATH`, counts by its name alone.
fn hash_file(path: &Path, hasher: &mut impl Hasher) {
    let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else { return };
    let mut reader = BufReader::new(file);
    while let Ok(chunk @ [_, ..]) = reader.fill_buf() {
        hasher.write(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}

/// The complete games of match `id`, in the order in which they ended. `players_of` gives the
/// pairing for the index of a game. A game that is damaged is left out, and so is played again.
pub(crate) fn finished_games(
    path: &Path,
    id: &str,
    names: &[String],
    players_of: impl Fn(u64) -> [usize; 2],
) -> Result<impl Iterator<Item = Result<GameRecord, ArenaError>>, ArenaError> {
    // A pipe or a device cannot be read back.
    let file = path.is_file().then(|| File::open(path)).transpose();
    let file = file.map_err(|error| ArenaError::file(path, error))?;
    let lines = file.map(|file| Lines::new(&path.to_string_lossy(), file)).transpose()?;
    Ok(lines.into_iter().flat_map(Reader::new).filter_map(move |record| match record {
        Ok(Record { game, warnings, .. }) if game.tag(MATCH_ID_TAG) == Some(id) => {
            warnings.is_empty().then(|| from_pgn(&game, names, &players_of))?.map(Ok)
        }
        Err(error) if error.is_fatal() => Some(Err(error.into())),
        _ => None,
    }))
}

fn from_pgn(
    game: &Game,
    names: &[String],
    players_of: impl Fn(u64) -> [usize; 2],
) -> Option<GameRecord> {
    let plies = &game.main_line.plies;
    if game.tag("PlyCount")?.parse() != Ok(plies.len()) {
        return None;
    }
    let mut opening = Opening { start: game.start, moves: Vec::new() };
    let (mut board, mut moves) = (opening.game(), Vec::new());
    for ply in plies {
        let mv = ply.mv?;
        if ply.comment.starts_with("book") {
            opening.moves.push(mv);
        } else {
            moves.push(played_move(mv, board.position().side_to_move(), &ply.comment));
        }
        board.play(mv);
    }
    let reason = match plies.last() {
        Some(last) => last.comment.split_once(", ")?.1,
        None => &game.main_line.comment,
    };
    let termination = match board.outcome() {
        Some(outcome) => Termination::Rules(outcome),
        None => termination(game, reason)?,
    };
    let index = game.tag("Round")?.parse::<u64>().ok()?.checked_sub(1)?;
    let scheduled = ScheduledGame::new(index, players_of(index), opening);
    let names = scheduled.players.map(|player| names[player].clone());
    Some(GameRecord { scheduled, names, moves, termination })
}

/// Of a comment such as `+0.31/12 0.045s`, the standing needs only the depth.
fn played_move(mv: Move, mover: Color, comment: &str) -> PlayedMove {
    let depth = comment.split(' ').next().and_then(|word| word.split_once('/')?.1.parse().ok());
    let depth = depth.filter(|&depth| depth > 0);
    PlayedMove { mv, mover, score: None, depth, nodes: None, elapsed: Duration::ZERO }
}

/// How a game ended that the rules did not end.
fn termination(game: &Game, reason: &str) -> Option<Termination> {
    let kind = game.tag("Termination")?;
    let GameResult::Win(winner) = game.result else {
        let on_time = Color::ALL.map(Termination::DrawOnTime);
        let mut draws =
            [Termination::AdjudicatedDraw, Termination::TooLong].into_iter().chain(on_time);
        return draws.find(|draw| draw.to_string() == reason);
    };
    let (_, message) = reason.split_once(' ')?;
    let fault = match kind {
        "adjudication" => return Some(Termination::AdjudicatedWin(winner)),
        "time forfeit" => Fault::Time,
        "rules infraction" => {
            Fault::IllegalMove(message.split_once('`')?.1.strip_suffix('`')?.into())
        }
        "abandoned" if message.starts_with("hung") => Fault::Hang(message.into()),
        "abandoned" => Fault::Crash(message.into()),
        _ => return None,
    };
    Some(Termination::Forfeit(!winner, fault))
}
