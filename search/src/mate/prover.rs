//! The exhaustive search: one move of the attacker's must mate against every move of the
//! defender's. Nothing is pruned, so a failure is a proof too.

use trebuchet_movegen::{Move, MoveList, Position};

use super::draws::{Draws, Side};
use super::last_move::mate_in_one;
use super::ordering::{self, Killers};
use crate::monitor::{Monitor, Stopped};
use crate::transposition::{MateEntry, TranspositionTable};

/// A forced mate, with best play on both sides.
#[derive(Clone, Copy)]
struct Mate {
    /// How many moves the attacker still needs.
    moves: u32,
    /// The quickest attack or the longest defence, unless it is mate already.
    next: Option<Move>,
}

type Proved = Result<Option<Mate>, Stopped>;

pub(super) struct Prover<'p, 'a> {
    pub table: &'p TranspositionTable,
    pub draws: &'p Draws,
    pub killers: &'p mut Killers,
    pub monitor: &'p mut Monitor<'a>,
    /// It stops at this count of nodes. The table lets it take up the work again.
    pub last_node: u64,
}

impl Prover<'_, '_> {
    /// The whole line from `first`, a move of the side `mover`, if it leads to mate within `moves`
    /// more of the attacker's.
    pub fn line(
        &mut self,
        root: &Position,
        first: Move,
        mut mover: Side,
        mut moves: u32,
    ) -> Result<Option<Vec<Move>>, Stopped> {
        let (mut position, mut line, mut next) = (*root, Vec::new(), Some(first));
        while let Some(mv) = next {
            line.push(mv);
            position = position.play(mv);
            let mate = match mover {
                Side::Attacker => self.defend(&position, mv, moves - 1)?,
                Side::Defender => self.attack(&position, moves)?,
            };
            let Some(mate) = mate else { return Ok(None) };
            (moves, next, mover) = (mate.moves, mate.next, !mover);
        }
        Ok(Some(line))
    }

    /// The mover's quickest mate within `moves`. Shorter mates are tried first, at every node:
    /// they cost little, and most defences deserve no more.
    fn attack(&mut self, position: &Position, moves: u32) -> Proved {
        self.count_node()?;
        let is_bare = !position.by_color(position.side_to_move()).has_many();
        if is_bare || self.draws.include(position) {
            return Ok(None);
        }
        if moves == 1 {
            return Ok(mate_in_one(position).map(|mv| Mate { moves, next: Some(mv) }));
        }
        let key = self.draws.key(position, Side::Attacker, moves);
        let known = self.table.probe_mate(key);
        if let Some(answer) = known.and_then(|known| answer(known, moves)) {
            return Ok(answer);
        }
        for moves in known.map_or(0, |known| known.moves) + 1..=moves {
            let next = self.key_move(position, moves)?;
            if moves > 1 || next.is_some() {
                let entry = MateEntry { moves, is_mate: next.is_some(), best_move: next };
                self.table.store_mate(key, entry);
            }
            if next.is_some() {
                return Ok(Some(Mate { moves, next }));
            }
        }
        Ok(None)
    }

    /// A move that mates within `moves`.
    fn key_move(&mut self, position: &Position, moves: u32) -> Result<Option<Move>, Stopped> {
        let tries = match moves {
            1 => return Ok(mate_in_one(position)),
            // Sorting a move would cost as much as trying it.
            2 => position.legal_moves(),
            _ => ordering::attacks(position),
        };
        let killer = *self.killers.with_plies_left(2 * moves - 1);
        let killer = killer.filter(|&mv| position.is_legal(mv));
        for mv in killer.into_iter().chain(tries.iter().copied().filter(|&mv| Some(mv) != killer)) {
            if self.defend(&position.play(mv), mv, moves - 1)?.is_some() {
                *self.killers.with_plies_left(2 * moves - 1) = Some(mv);
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// The mover's longest defence to `attack`, if none lasts beyond `moves` more.
    fn defend(&mut self, position: &Position, attack: Move, moves: u32) -> Proved {
        self.count_node()?;
        if position.is_checkmate() {
            return Ok(Some(Mate { moves: 0, next: None }));
        }
        if moves == 0 || self.draws.include(position) {
            return Ok(None);
        }
        let hints = [*self.killers.reply_to(attack), *self.killers.with_plies_left(2 * moves)];
        let entry = if moves == 1 {
            // Every reply costs the same, and less than a look at the table.
            self.try_defences(position, moves, hints, || position.legal_moves())?
        } else {
            let key = self.draws.key(position, Side::Defender, moves);
            let known = self.table.probe_mate(key);
            if let Some(answer) = known.and_then(|known| answer(known, moves)) {
                return Ok(answer);
            }
            let first = [known.and_then(|known| known.best_move), None];
            let entry =
                self.try_defences(position, moves, first, || ordering::defences(position, hints))?;
            self.table.store_mate(key, entry);
            entry
        };
        if !entry.is_mate {
            *self.killers.reply_to(attack) = entry.best_move;
            *self.killers.with_plies_left(2 * moves) = entry.best_move;
        }
        Ok(answer(entry, moves).flatten())
    }

    /// Tries the `first` moves, and generates the `rest` only if they fail.
    #[inline(always)]
    fn try_defences(
        &mut self,
        position: &Position,
        moves: u32,
        first: [Option<Move>; 2],
        rest: impl FnOnce() -> MoveList,
    ) -> Result<MateEntry, Stopped> {
        let mut longest = Mate { moves: 0, next: None };
        let mut refutes = |mv: Move| {
            let Some(mate) = self.attack(&position.play(mv), moves)? else { return Ok(true) };
            if mate.moves > longest.moves {
                longest = Mate { next: Some(mv), ..mate };
            }
            Ok(false)
        };
        let escape = |best_move| Ok(MateEntry { moves, is_mate: false, best_move });
        for mv in first.into_iter().flatten() {
            if position.is_legal(mv) && refutes(mv)? {
                return escape(Some(mv));
            }
        }
        for &mv in &rest() {
            if !first.contains(&Some(mv)) && refutes(mv)? {
                return escape(Some(mv));
            }
        }
        let is_stalemate = longest.next.is_none();
        if is_stalemate {
            return escape(None);
        }
        Ok(MateEntry { moves: longest.moves, is_mate: true, best_move: longest.next })
    }

    #[inline(always)]
    fn count_node(&mut self) -> Result<(), Stopped> {
        if self.monitor.nodes() >= self.last_node {
            Err(Stopped)
        } else {
            self.monitor.count_node()
        }
    }
}

/// Whether there is a mate within `moves`, if `known` settles that.
#[inline(always)]
fn answer(known: MateEntry, moves: u32) -> Option<Option<Mate>> {
    let mate = Mate { moves: known.moves, next: known.best_move };
    if known.is_mate {
        Some((known.moves <= moves).then_some(mate))
    } else {
        (known.moves >= moves).then_some(None)
    }
}
