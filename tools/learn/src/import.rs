//! Training games from the scored PGN that match runners write.

use std::collections::HashSet;
use std::path::Path;

use trebuchet_movegen::notation::pgn::{Game, GameResult};
use trebuchet_search::{MAX_DEPTH, Score};

use crate::data::{DataError, GameRecord, GameWriter, MAX_PLIES, Ply};

/// What runners write in `Termination` when the board did not decide the result.
const FORFEITS: [&str; 5] = ["time forfeit", "abandoned", "stalled", "illegal", "infraction"];
/// A lead of this many centipawns seldom changes sides within a ply.
const CLEAR_LEAD: i16 = 100;
/// Two weak players may both claim the lead for a few plies.
const TOLERATED_DISAGREEMENTS: i32 = 6;

/// Why a game teaches nothing, or something false.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unusable {
    /// It is unfinished.
    #[error("the game has no result")]
    NoResult,
    /// Its result says nothing about its positions.
    #[error("the game ended in a forfeit")]
    Forfeit,
    /// Its comments hold no scores.
    #[error("no move has a score such as {{-0.11/6}}")]
    NoScores,
    /// The move with this number lacks a score, though an earlier one has one.
    #[error("move {0} has no score")]
    MissingScore(u32),
    /// Both sides claim the lead all along.
    #[error("the scores are not from the view of the side that moves")]
    WrongView,
    /// A side passes.
    #[error("the game has a null move")]
    NullMove,
    /// It does not fit a record.
    #[error("the game has more than {MAX_PLIES} plies")]
    TooLong,
}

/// The game from its first scored move on. The moves before that are the book's.
pub fn training_game(game: &Game) -> Result<GameRecord, Unusable> {
    let result = game.result;
    if result == GameResult::Unknown {
        return Err(Unusable::NoResult);
    }
    let termination = game.tag("Termination").unwrap_or_default().to_lowercase();
    if FORFEITS.iter().any(|forfeit| termination.contains(forfeit)) {
        return Err(Unusable::Forfeit);
    }
    let mut record = GameRecord { seed: 0, index: 0, start: game.start, plies: Vec::new(), result };
    let mut position = game.start;
    for ply in &game.main_line.plies {
        let (mv, number) = (ply.mv.ok_or(Unusable::NullMove)?, position.fullmove_number());
        position = position.play(mv);
        match score(&ply.comment) {
            Some(score) => record.plies.push(Ply { mv, score: score.centipawns() as i16 }),
            None if record.plies.is_empty() => record.start = position,
            None => return Err(Unusable::MissingScore(number)),
        }
    }
    match record.plies.len() {
        0 => return Err(Unusable::NoScores),
        plies if plies > MAX_PLIES => return Err(Unusable::TooLong),
        _ if !is_from_movers_view(&record.plies) => return Err(Unusable::WrongView),
        _ => {}
    }
    // The index decides whether training holds the game out, so every copy must get the same.
    record.seed = fingerprint(&record);
    record.index = (record.seed >> 32) as u32;
    Ok(record)
}

/// Reads the start of `+0.31/12 0.045s`, or of `-M4/20`, where a mate is counted in plies.
fn score(comment: &str) -> Option<Score> {
    let (value, depth) = comment.trim_start().split_once('/')?;
    let size = value.strip_prefix(['+', '-']).unwrap_or(value);
    let score = match size.strip_prefix('M') {
        Some(plies) => Score::mating_in(plies.parse::<usize>().ok()?.min(MAX_DEPTH as usize)),
        // The point tells a score from a result such as 1/2.
        None if size.contains('.') => {
            Score::from_centipawns((size.parse::<f64>().ok()? * 100.0).round() as i32)
        }
        None => return None,
    };
    let has_depth = depth.starts_with(|sign: char| sign.is_ascii_digit());
    has_depth.then_some(if value.starts_with('-') { -score } else { score })
}

/// Some programs write every score from White's view, which would teach half of them backwards.
fn is_from_movers_view(plies: &[Ply]) -> bool {
    let claim = |ply: &Ply| i32::from((ply.score / CLEAR_LEAD).signum());
    let disagreements: i32 = plies.windows(2).map(|pair| claim(&pair[0]) * claim(&pair[1])).sum();
    disagreements <= TOLERATED_DISAGREEMENTS
}

/// Equal for games with the same start and moves.
fn fingerprint(game: &GameRecord) -> u64 {
    let keys = game.replay().map(|(position, ply)| position.key() ^ u64::from(ply.mv.bits()));
    keys.fold(0, |hash, key| hash.rotate_left(1).wrapping_add(key))
}

/// A file of games that takes each game only once.
pub struct Collection {
    writer: GameWriter,
    fingerprints: HashSet<u64>,
}

impl Collection {
    /// Opens or creates the file. Unusable records in it are passed to `warn`.
    pub fn open(path: &Path, mut warn: impl FnMut(DataError)) -> Result<Self, DataError> {
        let mut fingerprints = HashSet::new();
        let writer = GameWriter::resume(path, |game| {
            fingerprints.extend(game.map_err(&mut warn).map(|game| fingerprint(&game)));
        })?;
        Ok(Self { writer, fingerprints })
    }

    /// Whether the game is new, and so was added.
    pub fn add(&mut self, game: &GameRecord) -> Result<bool, DataError> {
        let is_new = self.fingerprints.insert(fingerprint(game));
        if is_new {
            self.writer.append(game)?;
        }
        Ok(is_new)
    }
}

#[cfg(test)]
mod tests {
    use trebuchet_movegen::Color;
    use trebuchet_movegen::notation::pgn::Reader;
    use trebuchet_movegen::notation::text::Lines;

    use super::*;

    fn import(text: &str) -> Result<GameRecord, Unusable> {
        let lines = Lines::new("test", std::io::Cursor::new(text.to_owned())).unwrap();
        training_game(&Reader::new(lines).next().unwrap().unwrap().game)
    }

    #[test]
    fn the_scores_of_each_runner_are_read_after_the_book() {
        let game = import(
            "f3 {book} e5 {+0.29/6} g4 {-M2/9 0.003s, n=80, sd=3} Qh4# {+M1/2 0.1s, mate} 0-1",
        )
        .unwrap();
        let scores: Vec<_> = game.plies.iter().map(|ply| ply.score).collect();
        assert_eq!(scores, [29, -31_998, 31_999]);
        assert_eq!(
            (game.start.side_to_move(), game.result),
            (Color::Black, GameResult::Win(Color::Black))
        );
        assert_eq!(game.samples().count(), 1);
    }

    #[test]
    fn only_a_score_with_its_depth_is_a_score() {
        for text in ["unknown", "1/2", "0.31", "0.5/x", "a.b/3", "M/3", "0.045s", "/", "-/1"] {
            assert_eq!(score(text), None, "{text}");
        }
        assert_eq!(score("0.00/1"), Some(Score::DRAW));
        assert!(score("-1.0e99/1").is_some_and(|score| score.centipawns() < -10_000));
        assert!(score("+M99999999/1").is_some_and(Score::is_win));
    }

    #[test]
    fn a_game_that_would_mislead_is_refused() {
        let shuffle =
            |black| format!("Nf3 {{+2.00/5}} Nf6 {{{black}}} Ng1 {{+2.00/5}} Ng8 {{{black}}} ");
        assert!(import(&(shuffle("-2.00/5").repeat(2) + "1-0")).is_ok());
        for (text, cause) in [
            ("e4 {+0.30/5} *", Unusable::NoResult),
            ("[Termination \"time forfeit\"]\n\ne4 {+0.30/5} 1-0", Unusable::Forfeit),
            ("e4 {book} e5 1-0", Unusable::NoScores),
            ("e4 {+0.30/5} e5 {-0.30/5} Nf3 {unknown} 1-0", Unusable::MissingScore(2)),
            ("e4 {+0.30/5} -- {-0.30/5} 1-0", Unusable::NullMove),
            (&(shuffle("+2.00/5").repeat(2) + "1-0"), Unusable::WrongView),
            (&(shuffle("-2.00/5").repeat(MAX_PLIES / 4 + 1) + "1-0"), Unusable::TooLong),
        ] {
            assert_eq!(import(text), Err(cause));
        }
    }
}
