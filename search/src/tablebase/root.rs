//! A root that is in the tables: which moves keep its result, and how its lines are scored.

use std::cmp::Reverse;
use std::collections::HashSet;

use trebuchet_movegen::{Game, Move, Outcome, Position};

use super::fifty_moves::{FIFTY_MOVES, Unrounding};
use super::files::Files;
use super::{Probing, Tablebases};
use crate::{Event, Line, Report, Request, Score};

/// A win this quick is safe even though distances are rounded, so the search may choose it.
const COMFORTABLE: i32 = FIFTY_MOVES - 4;

/// What a move achieves, from worst to best. Each number is the fifty-move count that best play
/// reaches before it is next reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Loss,
    /// A rounded distance leaves open whether the count ends at the limit or just beyond it.
    MaybeLoss,
    LossSavedByTheRule(i32),
    Draw,
    WinSpoiltByTheRule(Reverse<i32>),
    MaybeWin,
    UrgentWin(Reverse<i32>),
    ComfortableWin,
}

impl Rank {
    /// `sign` is that of the mover's result if there were no fifty-move rule.
    fn new(sign: i32, count: i32, may_linger: bool) -> Self {
        match sign {
            0 => Self::Draw,
            ..0 if count <= FIFTY_MOVES => Self::Loss,
            ..0 => Self::LossSavedByTheRule(count),
            _ if count > FIFTY_MOVES => Self::WinSpoiltByTheRule(Reverse(count)),
            _ if count <= COMFORTABLE && may_linger => Self::ComfortableWin,
            _ => Self::UrgentWin(Reverse(count)),
        }
    }

    fn result(self, tables: &Tablebases) -> i32 {
        match self {
            Self::Draw => 0,
            Self::Loss => -1,
            Self::UrgentWin(_) | Self::ComfortableWin => 1,
            _ if tables.fifty_move_rule => 0,
            _ => self.sign(),
        }
    }

    /// The result if there were no fifty-move rule.
    fn sign(self) -> i32 {
        self.cmp(&Self::Draw) as i32
    }

    fn is_open(self) -> bool {
        matches!(self, Self::MaybeWin | Self::MaybeLoss)
    }

    /// The same with an open question answered, if that can be done, for the move to `position`.
    fn settled(self, unrounding: &mut Unrounding<'_>, position: &Position) -> Self {
        let is_in_time = self.is_open().then(|| unrounding.is_in_time(position)).flatten();
        let count = |is_in_time: bool| FIFTY_MOVES + i32::from(!is_in_time);
        is_in_time.map_or(self, |is_in_time| Self::new(self.sign(), count(is_in_time), false))
    }
}

pub(super) struct Ranking {
    /// Best first.
    moves: Vec<(Move, Rank)>,
    /// Without the distances a win may yet be lost to the fifty-move rule.
    pub knows_distances: bool,
    /// Of the catalogue. A later one means that a table which the ranks may rest on was dropped.
    revision: usize,
}

impl Ranking {
    pub fn new(tables: &Tablebases, request: &Request) -> Option<Self> {
        let position = request.game.position();
        if position.occupied().len() > tables.reach() || position.castling_rooks().any() {
            return None;
        }
        [true, false].into_iter().find_map(|knows_distances| {
            let ranker = MoveRanker::new(tables, &request.game, knows_distances)?;
            let mut unrounding = Unrounding::new(ranker.files);
            let ranked = request.allowed_moves().map(|mv| {
                let mut game = request.game.clone();
                let rank = ranker.play(&mut game, mv)?;
                Some((mv, rank.settled(&mut unrounding, game.position())))
            });
            let mut moves: Vec<_> = ranked.collect::<Option<_>>()?;
            moves.sort_by_key(|&(_, rank)| Reverse(rank));
            Some(Self { moves, knows_distances, revision: ranker.files.catalogue.revision() })
        })
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// All that tie for best, and as many more as it takes to fill `lines`.
    pub fn best_moves(&self, lines: usize) -> Vec<Move> {
        let ties = self.moves.iter().take_while(|(_, rank)| *rank == self.moves[0].1).count();
        self.moves.iter().take(ties.max(lines)).map(|&(mv, _)| mv).collect()
    }

    fn rank_of(&self, line: &Line) -> Option<Rank> {
        self.moves.iter().find(|(mv, _)| line.moves.first() == Some(mv)).map(|&(_, rank)| rank)
    }
}

struct MoveRanker<'a> {
    tables: &'a Tablebases,
    files: &'a Files,
    uses_distances: bool,
    /// After one repetition only the quickest moves are sure to avoid another.
    may_linger: bool,
}

impl<'a> MoveRanker<'a> {
    fn new(tables: &'a Tablebases, game: &Game, uses_distances: bool) -> Option<Self> {
        let mut seen = HashSet::from([game.position().key()]);
        let may_linger = game.earlier_keys().iter().all(|&key| seen.insert(key));
        Some(Self { tables, files: tables.files.as_deref()?, uses_distances, may_linger })
    }

    fn play(&self, game: &mut Game, mv: Move) -> Option<Rank> {
        game.play(mv);
        let (position, clock) = (game.position(), game.position().halfmove_clock());
        let (sign, count) = match game.outcome() {
            Some(Outcome::Checkmate { .. }) => return Some(Rank::ComfortableWin),
            Some(Outcome::FiftyMoves) if self.tables.fifty_move_rule => (0, 0),
            Some(outcome) if outcome != Outcome::FiftyMoves => (0, 0),
            _ if clock == 0 || !self.uses_distances => {
                let wdl = self.files.wdl(position)?;
                let is_too_slow = i32::from(wdl).abs() == 1;
                (-wdl.signum(), if is_too_slow { FIFTY_MOVES + 1 } else { 0 })
            }
            _ => {
                let dtz = self.files.dtz(position)?;
                let count = i32::from(clock) + dtz.ignore_rounding().0.abs();
                if count == FIFTY_MOVES && dtz.precise().is_none() {
                    return Some(if dtz.is_negative() { Rank::MaybeWin } else { Rank::MaybeLoss });
                }
                (-dtz.signum(), count)
            }
        };
        Some(Rank::new(sign, count, self.may_linger))
    }

    /// How many of `moves` can be played before one changes the result that the first has.
    fn sound_length(&self, game: &Game, moves: &[Move], result: i32) -> usize {
        let mut game = game.clone();
        let keeps_result = |&(&mv, expected): &(&Move, i32)| {
            self.play(&mut game, mv).is_some_and(|rank| {
                rank.result(self.tables) == expected || rank.is_open() && rank.sign() == expected
            })
        };
        moves.iter().zip([result, -result].into_iter().cycle()).take_while(keeps_result).count()
    }
}

impl Probing {
    /// Passes on a search's event with what the tables know.
    pub fn relay(&self, game: &Game, event: Event<'_>, listener: &mut dyn FnMut(Event<'_>)) {
        match event {
            Event::Iteration(report) if self.tables.reach() > 0 => {
                listener(Event::Iteration(&self.correct(game, report.clone())));
            }
            Event::Surprise { .. } if self.ranking.is_some() => {}
            _ => listener(event),
        }
    }

    /// Gives the lines the tables' scores and order, and ends each where it stops being sound.
    pub fn correct(&self, game: &Game, mut report: Report) -> Report {
        for line in &mut report.lines {
            if let Some(plies) = line.score.plies_to_tablebase() {
                line.moves.truncate(plies.max(1) as usize);
            }
            self.rescore(game, line);
        }
        if let Some(ranking) = &self.ranking {
            report.lines.sort_by_key(|line| Reverse((line.score, ranking.rank_of(line))));
        }
        report
    }

    fn rescore(&self, game: &Game, line: &mut Line) -> Option<()> {
        let ranking = self.ranking.as_ref()?;
        let ranker = MoveRanker::new(&self.tables, game, ranking.knows_distances)?;
        let is_current = ranking.revision == ranker.files.catalogue.revision();
        let rank = ranking.rank_of(line).filter(|_| is_current)?;
        let result = rank.result(&self.tables);
        let possible = if rank.is_open() { rank.sign() } else { result };
        if line.score.mate_in().is_some() && line.score.centipawns().signum() == possible {
            return Some(());
        }
        line.moves.truncate(ranker.sound_length(game, &line.moves, result).max(1));
        line.is_proved_draw = possible == 0;
        let clock = i32::from(game.position().halfmove_clock());
        if ranking.knows_distances || result == 0 || clock == 0 || !self.tables.fifty_move_rule {
            line.score = Score::from_tablebase(result, 0);
        } else {
            // The win may come too late, and the more likely so the fewer plies are left.
            let least = Score::from_centipawns((FIFTY_MOVES - clock).max(1));
            line.score = if result > 0 { line.score.max(least) } else { line.score.min(-least) };
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fifty_move_rule_decides_at_the_hundred_and_first_ply() {
        let mut tables = Tablebases::default();
        let results = |tables: &Tablebases| {
            [(1, 100), (1, 101), (-1, 101), (-1, 100)]
                .map(|(sign, count)| Rank::new(sign, count, true).result(tables))
        };
        assert_eq!(results(&tables), [1, 0, 0, -1]);
        tables.fifty_move_rule = false;
        assert_eq!(results(&tables), [1, 1, -1, -1]);
    }

    #[test]
    fn a_rounded_distance_at_the_limit_is_no_certain_result_but_the_best_try() {
        let tables = Tablebases::default();
        assert_eq!([Rank::MaybeWin, Rank::MaybeLoss].map(|rank| rank.result(&tables)), [0, 0]);
        let ranks = [(-1, 100), (-1, 101), (1, 101), (1, 100)]
            .map(|(sign, count)| Rank::new(sign, count, true));
        assert!(
            [ranks[0], Rank::MaybeLoss, ranks[1], ranks[2], Rank::MaybeWin, ranks[3]].is_sorted()
        );
    }

    #[test]
    fn only_a_comfortable_win_may_be_slower_than_the_quickest() {
        assert_eq!(Rank::new(1, 10, true), Rank::new(1, 50, true));
        assert!(Rank::new(1, 10, false) > Rank::new(1, 50, false));
        assert!(Rank::new(1, 98, true) > Rank::new(1, 100, true));
    }
}
