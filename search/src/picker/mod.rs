//! The staged move picker: likely refutations first, and no work for moves never asked for.

mod ranking;

use trebuchet_movegen::{Bitboard, Destinations, Move, MoveList, Position, Role, attacks, cpu};

use crate::history::{HISTORY_PER_CENTIPAWN, MoveHistory, QuietContext};
use ranking::Ranking;

const SAFE_CHECK_BONUS: i32 = 8_000;
const DANGER_BONUS: i32 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    /// Then the losing captures.
    Quiet,
}

/// Yields each legal move once.
pub(crate) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    wants_quiets: bool,
    wants_only_checks: bool,
    has_only_checks: bool,
    /// If set, noisy moves that gain less are dropped, not put off.
    least_gain: Option<i32>,
    ranking: Ranking,
    bad_noisy: MoveList,
    next_bad_noisy: usize,
}

impl Picker {
    /// Picks every move. The two hints need not be legal, but the killer must be quiet.
    #[inline(always)]
    pub fn all(table_move: Option<Move>, killer: Option<Move>) -> Self {
        Self {
            stage: Stage::TableMove,
            table_move,
            killer: killer.filter(|_| killer != table_move),
            wants_quiets: true,
            wants_only_checks: false,
            has_only_checks: false,
            least_gain: None,
            ranking: Ranking::new(),
            bad_noisy: MoveList::new(),
            next_bad_noisy: 0,
        }
    }

    /// Leaves out the quiet moves from now on.
    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    /// Leaves out the quiet moves from now on, or with `keep_checks` those that give no check.
    #[inline(always)]
    pub fn skip_quiets_but_checks(&mut self, keep_checks: bool) {
        (self.wants_quiets, self.wants_only_checks) = (keep_checks, keep_checks);
    }

    /// Leaves out the quiet moves, and the noisy ones whose exchange gains less than `least_gain`.
    #[inline(always)]
    pub fn keep_to_gains(&mut self, least_gain: i32) {
        self.skip_quiets();
        self.least_gain = Some(least_gain);
    }

    /// The next move. `announce` hears of each move before it is picked, and often long before.
    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        history: &MoveHistory,
        context: &QuietContext,
        announce: impl Fn(Move) + Copy,
    ) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateNoisy;
            if let Some(mv) = self.hint(position, self.table_move) {
                announce(mv);
                return Some(mv);
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.generate_noisy(position, history, announce);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(position, history) {
                return Some(mv);
            }
            self.stage = Stage::Killer;
        }
        if self.wants_quiets
            && let Some(mv) = self.next_quiet(position, history, context)
        {
            announce(mv);
            self.ranking.peek().into_iter().for_each(announce);
            return Some(mv);
        }
        self.next_bad_noisy += 1;
        self.bad_noisy.get(self.next_bad_noisy - 1).copied()
    }

    #[inline(always)]
    fn hint(&self, position: &Position, hint: Option<Move>) -> Option<Move> {
        let mv = hint?;
        ((self.wants_quiets || mv.is_noisy()) && position.is_legal(mv)).then_some(mv)
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, position: &Position, history: &MoveHistory) -> Option<Move> {
        while let Some(mv) = self.next_ranked() {
            // A capture that has often worked may lose a little and still go early.
            let least_gain = self
                .least_gain
                .unwrap_or_else(|| -history.noisy(position, mv) / HISTORY_PER_CENTIPAWN - 10);
            if position.exchange_gains(mv, least_gain) {
                return Some(mv);
            }
            if self.least_gain.is_none() {
                self.bad_noisy.push(mv);
            }
        }
        None
    }

    #[inline(always)]
    fn next_quiet(
        &mut self,
        position: &Position,
        history: &MoveHistory,
        context: &QuietContext,
    ) -> Option<Move> {
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            if let Some(mv) = self.hint(position, self.killer) {
                return Some(mv);
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Quiet;
            self.generate_quiet(position, history, context);
        } else if self.wants_only_checks && !self.has_only_checks {
            self.ranking.retain(|mv| context.gives_check(position, mv));
        }
        self.has_only_checks = self.wants_only_checks;
        self.next_ranked()
    }

    /// The best of the generated moves that has not been tried as a hint.
    #[inline(always)]
    fn next_ranked(&mut self) -> Option<Move> {
        loop {
            let mv = Some(self.ranking.next()?);
            if mv != self.table_move && mv != self.killer {
                return mv;
            }
        }
    }

    #[inline]
    fn generate_noisy(
        &mut self,
        position: &Position,
        history: &MoveHistory,
        announce: impl Fn(Move),
    ) {
        cpu::dispatch(
            #[inline(always)]
            move || {
                position.for_each_noisy_move(
                    #[inline(always)]
                    |mv| {
                        announce(mv);
                        self.ranking.add(mv);
                    },
                );
                self.ranking.rate(
                    #[inline(always)]
                    |mv| {
                        let promotion = if mv.promotion() == Some(Role::Queen) { 800 } else { 0 };
                        let gain = position.victim(mv).map_or(0, Role::value) + promotion;
                        let risk = position.mover(mv).role().value();
                        32 * gain - risk / 2 + history.noisy(position, mv)
                    },
                );
            },
        );
    }

    #[inline]
    fn generate_quiet(
        &mut self,
        position: &Position,
        history: &MoveHistory,
        context: &QuietContext,
    ) {
        let only_checks = self.wants_only_checks;
        cpu::dispatch(
            #[inline(always)]
            move || {
                if !only_checks {
                    history.prefetch_quiets(position.side_to_move(), context.earlier);
                }
                self.ranking.clear();
                position.for_each_quiet_move_to(
                    if only_checks { context.checks } else { Destinations::ALL },
                    #[inline(always)]
                    |mv| self.ranking.add(mv),
                );
                // A copy cannot be changed by the loop's stores, and so stays in registers.
                let context = *context;
                let tactics = Tactics::new(position, &context);
                let record = history.quiet_after(context.earlier);
                self.ranking.rate(
                    #[inline(always)]
                    move |mv| {
                        record(context.key(position, mv))
                            + tactics.bonus(position.mover(mv).role(), mv)
                    },
                );
            },
        );
    }
}

/// What a glance at the board says about a quiet move, by the role that makes it.
struct Tactics {
    safe_checks: Destinations,
    /// Squares on which a pawn could take it, or for the queen anything.
    dangers: Destinations,
}

impl Tactics {
    #[inline(always)]
    fn new(position: &Position, context: &QuietContext) -> Self {
        let QuietContext { threats, checks, .. } = *context;
        let (them, none) = (!position.side_to_move(), Bitboard::EMPTY);
        let [pawn, non_pawns @ ..] = checks.0;
        let [knight, bishop, rook, queen, king] = non_pawns.map(|squares| squares & !threats);
        let by_pawns = attacks::pawns(them, position.pieces(them, Role::Pawn));
        Self {
            safe_checks: Destinations([pawn, knight, bishop, rook, queen, king]),
            dangers: Destinations([none, by_pawns, by_pawns, by_pawns, threats, none]),
        }
    }

    #[inline(always)]
    fn bonus(&self, role: Role, mv: Move) -> i32 {
        let danger = |square| i32::from(self.dangers.of(role).contains(square));
        let check = i32::from(self.safe_checks.of(role).contains(mv.to()));
        SAFE_CHECK_BONUS * check + DANGER_BONUS * (danger(mv.from()) - danger(mv.to()))
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::history::PieceTo;
    use crate::pages::Paged;

    /// Perft through the picker, with hints that are legal, stale or nonsense.
    fn perft(position: &Position, depth: u32, history: &MoveHistory, rng: &mut StdRng) -> u64 {
        if depth == 0 {
            return 1;
        }
        let legal = position.legal_moves();
        let mut hint = |quiet_only: bool| {
            let mv = if rng.random() {
                legal.choose(rng).copied()
            } else {
                Move::from_bits(rng.random())
            };
            mv.filter(|mv| !(quiet_only && mv.is_noisy()))
        };
        let mut picker = Picker::all(hint(false), hint(true));
        let context = QuietContext::new(position, [PieceTo::NONE; 3]);
        std::iter::from_fn(|| picker.next(position, history, &context, drop))
            .map(
                |mv| {
                    if depth == 1 { 1 } else { perft(&position.play(mv), depth - 1, history, rng) }
                },
            )
            .sum()
    }

    #[test]
    fn every_legal_move_is_picked_once() {
        let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
        let (history, mut rng) = (&Paged::zeroed().0, StdRng::seed_from_u64(1));
        assert_eq!(perft(&kiwipete.parse().unwrap(), 4, history, &mut rng), 4_085_603);
    }

    #[test]
    fn skipping_quiets_at_any_point_leaves_the_noisy_moves_and_the_checks() {
        let position: Position = "3r4/1P6/3k4/R7/1p2P1n1/2N2Q2/2P1BB1P/4K2R w K -".parse().unwrap();
        let (history, legal) = (&Paged::zeroed().0, position.legal_moves());
        let context = QuietContext::new(&position, [PieceTo::NONE; 3]);
        let is_kept = |&mv: &Move| {
            mv.is_noisy()
                || position.play(mv).checkers().contains(mv.to()) && mv.promotion().is_none()
        };
        assert!(legal.iter().filter(|mv| is_kept(mv) && !mv.is_noisy()).count() > 5);
        for taken in 0..legal.len() {
            let (mut picker, mut left) = (Picker::all(None, None), legal.to_vec());
            for _ in 0..taken {
                let picked = picker.next(&position, history, &context, drop);
                left.retain(|&mv| Some(mv) != picked);
            }
            picker.skip_quiets_but_checks(true);
            let mut rest: Vec<_> =
                std::iter::from_fn(|| picker.next(&position, history, &context, drop)).collect();
            left.retain(is_kept);
            [&mut rest, &mut left].into_iter().for_each(|moves| moves.sort_by_key(|mv| mv.bits()));
            assert_eq!(rest, left, "after {taken}");
        }
    }

    #[test]
    #[ignore = "needs the perft suites in TREBUCHET_DATA"]
    fn the_published_perft_counts_hold_through_the_picker() {
        let folder =
            std::path::Path::new(&std::env::var_os("TREBUCHET_DATA").unwrap()).join("perft");
        let (history, mut rng) = (&Paged::zeroed().0, StdRng::seed_from_u64(2));
        let mut checked = 0;
        for file in std::fs::read_dir(folder).unwrap() {
            for line in std::fs::read_to_string(file.unwrap().path()).unwrap().lines() {
                let count_at = |depth| Some((depth, line.split_once(&format!("D{depth} "))?.1));
                let Some((depth, rest)) = count_at(3).or(count_at(4)) else { continue };
                let digits: String = rest.chars().take_while(char::is_ascii_digit).collect();
                let expected: u64 = digits.parse().unwrap();
                let fen: Vec<_> = line.split([' ', ';']).take(4).collect();
                let position = fen.join(" ").parse().unwrap();
                assert_eq!(perft(&position, depth, history, &mut rng), expected, "{line}");
                checked += 1;
            }
        }
        assert!(checked > 1300, "{checked}");
    }
}
