//! The staged move picker: likely refutations first, and no work for moves never asked for.

use arrayvec::ArrayVec;
use trebuchet_movegen::{Bitboard, MAX_MOVES, Move, MoveList, Position, Role, attacks, cpu};

use crate::history::{MoveHistory, Surroundings};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Yields each legal move once.
pub(crate) struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    wants_quiets: bool,
    wants_only_checks: bool,
    /// If set, noisy moves that gain less are dropped, not put off.
    least_gain: Option<i32>,
    candidates: ArrayVec<Candidate, MAX_MOVES>,
    bad_noisy: MoveList,
    next_bad_noisy: usize,
}

impl Picker {
    /// Picks every move. The two hints need not be legal.
    #[inline(always)]
    pub fn all(table_move: Option<Move>, killer: Option<Move>) -> Self {
        Self {
            stage: Stage::TableMove,
            table_move,
            killer: killer.filter(|_| killer != table_move),
            wants_quiets: true,
            wants_only_checks: false,
            least_gain: None,
            candidates: ArrayVec::new(),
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

    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        history: &MoveHistory,
        surroundings: &Surroundings,
    ) -> Option<Move> {
        loop {
            let pick = match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::GenerateNoisy;
                    self.hint(position, self.table_move)
                }
                Stage::GenerateNoisy => {
                    self.stage = Stage::GoodNoisy;
                    self.generate_noisy(position, history);
                    None
                }
                Stage::GoodNoisy => self.next_good_noisy(position, history),
                Stage::Killer if self.wants_quiets => {
                    self.stage = Stage::GenerateQuiet;
                    self.hint(position, self.killer)
                }
                Stage::GenerateQuiet if self.wants_quiets => {
                    self.stage = Stage::Quiet;
                    self.generate_quiet(position, history, surroundings);
                    None
                }
                Stage::Quiet if self.wants_only_checks => {
                    self.wants_only_checks = false;
                    self.keep_checks(position);
                    None
                }
                Stage::Quiet if self.wants_quiets && !self.candidates.is_empty() => {
                    self.take_best().filter(|&mv| Some(mv) != self.killer)
                }
                _ => {
                    self.stage = Stage::BadNoisy;
                    self.next_bad_noisy += 1;
                    return self.bad_noisy.get(self.next_bad_noisy - 1).copied();
                }
            };
            if pick.is_some() {
                return pick;
            }
        }
    }

    #[inline(always)]
    fn keep_checks(&mut self, position: &Position) {
        let checks = checking_squares(position);
        self.candidates.retain(|candidate| {
            candidate
                .mv()
                .is_some_and(|mv| checks[position.mover(mv).role().index()].contains(mv.to()))
        });
    }

    #[inline(always)]
    fn hint(&self, position: &Position, hint: Option<Move>) -> Option<Move> {
        let mv = hint?;
        ((self.wants_quiets || mv.is_noisy()) && position.is_legal(mv)).then_some(mv)
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, position: &Position, history: &MoveHistory) -> Option<Move> {
        if self.candidates.is_empty() {
            self.stage = Stage::Killer;
        }
        let mv = self.take_best()?;
        // A capture that has often worked may lose a little and still go early.
        let least_gain = self.least_gain.unwrap_or_else(|| -history.noisy(position, mv) / 64 - 10);
        if position.exchange_gains(mv, least_gain) {
            return Some(mv);
        }
        if self.least_gain.is_none() {
            self.bad_noisy.push(mv);
        }
        None
    }

    /// Removes the best candidate, and returns it unless it was tried as the table's move.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        let ranks = self.candidates.iter().zip(0..).map(|(candidate, i)| candidate.rank(i));
        let best = self.candidates.swap_remove(Candidate::index_in(ranks.max()?));
        best.mv().filter(|&mv| Some(mv) != self.table_move)
    }

    #[inline]
    fn generate_noisy(&mut self, position: &Position, history: &MoveHistory) {
        position.for_each_noisy_move(
            #[inline(always)]
            |mv| self.candidates.push(Candidate::new(mv)),
        );
        for candidate in &mut self.candidates {
            let Some(mv) = candidate.mv() else { continue };
            let promotion = if mv.promotion() == Some(Role::Queen) { 800 } else { 0 };
            let gain = position.victim(mv).map_or(0, Role::value) + promotion;
            let risk = position.mover(mv).role().value();
            candidate.rate(32 * gain - risk / 2 + history.noisy(position, mv));
        }
    }

    #[inline]
    fn generate_quiet(
        &mut self,
        position: &Position,
        history: &MoveHistory,
        surroundings: &Surroundings,
    ) {
        position.for_each_quiet_move(
            #[inline(always)]
            |mv| self.candidates.push(Candidate::new(mv)),
        );
        cpu::dispatch(
            #[inline(always)]
            || {
                let tactics = Tactics::new(position, surroundings.threats);
                if std::mem::take(&mut self.wants_only_checks) {
                    self.keep_checks(position);
                }
                for candidate in &mut self.candidates {
                    let Some(mv) = candidate.mv() else { continue };
                    let record = history.quiet(surroundings.key(position, mv));
                    candidate.rate(record + tactics.bonus(position.mover(mv).role(), mv));
                }
            },
        );
    }
}

/// A move in the low half and its rating in the high half, so that one comparison ranks it.
#[derive(Clone, Copy)]
struct Candidate(i32);

impl Candidate {
    #[inline(always)]
    fn new(mv: Move) -> Self {
        Self(mv.bits().into())
    }

    /// Ratings stay within ±2^17, and lose their last two bits.
    #[inline(always)]
    fn rate(&mut self, rating: i32) {
        self.0 |= rating >> 2 << 16;
    }

    #[inline(always)]
    fn mv(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    fn rank(self, index: i32) -> i32 {
        self.0 & !0xffff | index
    }

    #[inline(always)]
    fn index_in(rank: i32) -> usize {
        (rank & 0xffff) as usize
    }
}

/// What a glance at the board says about a quiet move, by the role that makes it.
struct Tactics {
    safe_checks: [Bitboard; 6],
    /// Squares on which it could be taken by something cheaper, or for heavy pieces by anything.
    dangers: [Bitboard; 6],
}

impl Tactics {
    #[inline(always)]
    fn new(position: &Position, threats: Bitboard) -> Self {
        let (them, none) = (!position.side_to_move(), Bitboard::EMPTY);
        let [pawn, officers @ ..] = checking_squares(position);
        let [knight, bishop, rook, queen, king] = officers.map(|squares| squares & !threats);
        let by_pawns = attacks::pawns(them, position.pieces(them, Role::Pawn));
        Self {
            safe_checks: [pawn, knight, bishop, rook, queen, king],
            dangers: [none, by_pawns, by_pawns, by_pawns, threats, none],
        }
    }

    #[inline(always)]
    fn bonus(&self, role: Role, mv: Move) -> i32 {
        let danger = |square| i32::from(self.dangers[role.index()].contains(square));
        let check = i32::from(self.safe_checks[role.index()].contains(mv.to()));
        8_000 * check + 10_000 * (danger(mv.from()) - danger(mv.to()))
    }
}

/// By role, the squares from which the mover would give check.
#[inline(always)]
pub(crate) fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let (them, occupied) = (!position.side_to_move(), position.occupied());
    let king = position.king(them);
    let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    let [pawn, knight] = [attacks::pawn(them, king), attacks::knight(king)];
    [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY]
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::history::Arrival;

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
        let threats = position.attacked_by(!position.side_to_move());
        let surroundings = Surroundings { threats, earlier: [Arrival::NONE; 3] };
        std::iter::from_fn(|| picker.next(position, history, &surroundings))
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
        let (history, mut rng) = (MoveHistory::new(), StdRng::seed_from_u64(1));
        assert_eq!(perft(&kiwipete.parse().unwrap(), 4, &history, &mut rng), 4_085_603);
    }

    #[test]
    #[ignore = "needs the perft suites in TREBUCHET_DATA"]
    fn the_published_perft_counts_hold_through_the_picker() {
        let folder =
            std::path::Path::new(&std::env::var_os("TREBUCHET_DATA").unwrap()).join("perft");
        let (history, mut rng) = (MoveHistory::new(), StdRng::seed_from_u64(2));
        let mut checked = 0;
        for file in std::fs::read_dir(folder).unwrap() {
            for line in std::fs::read_to_string(file.unwrap().path()).unwrap().lines() {
                let count_at = |depth| Some((depth, line.split_once(&format!("D{depth} "))?.1));
                let Some((depth, rest)) = count_at(3).or(count_at(4)) else { continue };
                let digits: String = rest.chars().take_while(char::is_ascii_digit).collect();
                let expected: u64 = digits.parse().unwrap();
                let fen: Vec<_> = line.split([' ', ';']).take(4).collect();
                let position = fen.join(" ").parse().unwrap();
                assert_eq!(perft(&position, depth, &history, &mut rng), expected, "{line}");
                checked += 1;
            }
        }
        assert!(checked > 1300, "{checked}");
    }
}
