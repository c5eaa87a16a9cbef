//! The exhaustive search: one move of the attacker's must mate against every move of the
//! defender's. Only what cannot mate is pruned, so a failure is a proof too.

use trebuchet_movegen::{Move, MoveList, Position, cpu};

use super::bounds;
use super::draws::Side;
use super::ordering::{self, Queue};
use super::workspace::Workspace;
use crate::monitor::Stopped;
use crate::solver::DEEP_PROOF;
use crate::transposition::MateEntry;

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
    pub work: Workspace<'p, 'a>,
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

    /// The mover's quickest mate within `moves`.
    fn attack(&mut self, position: &Position, moves: u32) -> Proved {
        cpu::dispatch(
            #[inline(always)]
            || self.deepen(position, moves),
        )
    }

    /// Shorter mates are tried first, at every node: they cost little, and most defences deserve no more.
    #[inline(always)]
    fn deepen(&mut self, position: &Position, moves: u32) -> Proved {
        self.work.count_node()?;
        let is_bare = !position.by_color(position.side_to_move()).has_many();
        if is_bare || self.work.draws.include(position) {
            return Ok(None);
        }
        let key = self.work.draws.key(position, Side::Attacker, moves);
        let at_once = position.mate_in_one();
        if at_once.is_some() || moves == 1 {
            return Ok(at_once.map(|mv| Mate { moves: 1, next: Some(mv) }));
        }
        let known = self.work.table.probe_mate(key);
        if let Some(answer) = answer(known, moves) {
            return Ok(answer);
        }
        for moves in known.searched.max(1) + 1..moves + 1 {
            let next = match moves {
                2 => self.mate_in_two(position)?,
                _ => self.key_move(position, moves)?,
            };
            let mate = next.map(|_| moves);
            self.work
                .table
                .store_mate(key, MateEntry { mate, best_move: next, searched: moves, budget: 0 });
            if next.is_some() {
                return Ok(Some(Mate { moves, next }));
            }
        }
        Ok(None)
    }

    /// Most of a proof's positions are here, so it does without sorting and without the table.
    #[inline(always)]
    fn mate_in_two(&mut self, position: &Position) -> Result<Option<Move>, Stopped> {
        let mut tries = MoveList::new();
        match bounds::keys(position) {
            Some(squares) => {
                position.for_each_noisy_move(|mv| {
                    if squares.are_reached_by(position, mv) || mv.is_en_passant() {
                        tries.push(mv);
                    }
                });
                position.for_each_quiet_move_to(squares, |mv| tries.push(mv));
            }
            None => tries = position.legal_moves(),
        }
        for &mv in &tries {
            self.work.count_node()?;
            if self.is_mate_next(&position.play(mv), mv) {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// Whether there are replies to `attack`, and each allows a mate in one.
    #[inline(always)]
    fn is_mate_next(&mut self, position: &Position, attack: Move) -> bool {
        if self.work.draws.include(position) {
            return false;
        }
        let hints = [*self.work.killers.with_plies_left(2), *self.work.killers.reply_to(attack)];
        for mv in hints.into_iter().flatten() {
            if position.is_legal(mv) && self.parries(position, attack, mv) {
                return false;
            }
        }
        let replies = position.legal_moves();
        for &mv in &replies {
            if !hints.contains(&Some(mv)) && self.parries(position, attack, mv) {
                return false;
            }
        }
        !replies.is_empty()
    }

    #[inline(always)]
    fn parries(&mut self, position: &Position, attack: Move, defence: Move) -> bool {
        let next = position.play(defence);
        let holds = next.mate_in_one().is_none() || self.work.draws.include(&next);
        if holds {
            self.note_defence(position, attack, defence, 1);
        }
        holds
    }

    /// An answer to a check is seldom of use elsewhere.
    #[inline(always)]
    fn note_defence(&mut self, position: &Position, attack: Move, defence: Move, moves: u32) {
        *self.work.killers.reply_to(attack) = Some(defence);
        if !position.in_check() {
            *self.work.killers.with_plies_left(2 * moves) = Some(defence);
        }
    }

    /// A move that mates within `moves`.
    #[inline(always)]
    fn key_move(&mut self, position: &Position, moves: u32) -> Result<Option<Move>, Stopped> {
        let mut tries = ordering::attacks(position, moves > DEEP_PROOF);
        let killer = *self.work.killers.with_plies_left(2 * moves - 1);
        if let Some(index) = tries.iter().position(|&mv| Some(mv) == killer) {
            tries[..=index].rotate_right(1);
        }
        let key_after = self.keys_after(position, Side::Defender, moves - 1);
        tries.iter().for_each(|&mv| self.work.table.prefetch(key_after(mv)));
        let key = self.work.team.first(
            tries.iter().copied(),
            |mv| (moves > DEEP_PROOF).then(|| position.likely_key_after(mv)),
            #[inline(always)]
            |mv| Ok(self.defend(&position.play(mv), mv, moves - 1)?.map(|_| mv)),
        )?;
        *self.work.killers.with_plies_left(2 * moves - 1) = key.or(killer);
        Ok(key)
    }

    /// The mover's longest defence to `attack`, if none lasts beyond `moves` more.
    fn defend(&mut self, position: &Position, attack: Move, moves: u32) -> Proved {
        self.work.count_node()?;
        if moves == 0 || self.work.draws.include(position) {
            return Ok(position.is_checkmate().then_some(Mate { moves: 0, next: None }));
        }
        let key = self.work.draws.key(position, Side::Defender, moves);
        let known = self.work.table.probe_mate(key);
        match answer(known, moves) {
            Some(answer) => Ok(answer),
            None => cpu::dispatch(
                #[inline(always)]
                || self.try_defences(position, attack, moves, key, known),
            ),
        }
    }

    #[inline(always)]
    fn try_defences(
        &mut self,
        position: &Position,
        attack: Move,
        moves: u32,
        key: u64,
        known: MateEntry,
    ) -> Proved {
        let (replies, mut queue) = (position.legal_moves(), Queue::default());
        let mut longest = Mate { moves: 0, next: None };
        if replies.is_empty() {
            return Ok(position.in_check().then_some(longest));
        }
        let hints = [
            known.best_move,
            *self.work.killers.reply_to(attack),
            *self.work.killers.with_plies_left(2 * moves),
        ];
        self.sort_defences(&mut queue, position, &replies, moves, hints);
        let defences = std::iter::from_fn(
            #[inline(always)]
            || Some(queue.pop()?.1),
        );
        let key_after = self.keys_after(position, Side::Attacker, moves);
        let escape = self.work.team.first(
            defences,
            |mv| (moves >= DEEP_PROOF).then(|| position.likely_key_after(mv)),
            #[inline(always)]
            |mv| {
                self.work.table.prefetch(key_after(mv));
                let Some(mate) = self.attack(&position.play(mv), moves)? else {
                    return Ok(Some(mv));
                };
                if mate.moves > longest.moves {
                    longest = Mate { next: Some(mv), ..mate };
                }
                Ok(None)
            },
        )?;
        let (mate, best_move) =
            (escape.is_none().then_some(longest.moves), escape.or(longest.next));
        self.work.table.store_mate(key, MateEntry { mate, best_move, searched: moves, budget: 0 });
        escape.inspect(|&mv| self.note_defence(position, attack, mv, moves));
        Ok(escape.is_none().then_some(longest))
    }

    /// A defence that is known to hold comes first, and then one that another thread is testing.
    #[inline(always)]
    fn sort_defences(
        &self,
        queue: &mut Queue,
        position: &Position,
        replies: &[Move],
        moves: u32,
        hints: [Option<Move>; 3],
    ) {
        let hinted = |mv| {
            let is = |index: usize| i32::from(hints[index] == Some(mv));
            5 * is(0) + 2 * is(1) + 8 * is(2)
        };
        if moves < DEEP_PROOF || replies.len() == 1 {
            return ordering::defences(queue, position, replies, false, hinted);
        }
        let (table, key_after) =
            (self.work.table, self.keys_after(position, Side::Attacker, moves));
        replies.iter().for_each(|&mv| table.prefetch(key_after(mv)));
        let holds =
            |&&mv: &&Move| matches!(answer(table.probe_mate(key_after(mv)), moves), Some(None));
        if let Some(&known) = replies.iter().find(holds) {
            // The others are needed only if the key was guessed wrongly.
            return replies.iter().for_each(|&mv| queue.push(i32::from(mv != known), mv));
        }
        let bonus = |mv, for_last_round: i32| {
            let known = table.probe_mate(key_after(mv));
            let is_busy = self.work.team.is_busy_with(position.likely_key_after(mv));
            hinted(mv)
                + for_last_round * i32::from(known.searched + 1 == moves)
                + 1000 * i32::from(is_busy)
                - 2000 * i32::from(known.mate.is_some())
        };
        if moves > DEEP_PROOF {
            ordering::defences_by_lookahead(queue, position, replies, |mv| bonus(mv, 5));
        } else {
            ordering::defences(queue, position, replies, position.count_checks() == 0, |mv| {
                bonus(mv, 15)
            });
        }
    }

    /// The table's key after each move, as far as it can be told without playing it.
    #[inline(always)]
    fn keys_after<'q>(
        &self,
        position: &'q Position,
        mover: Side,
        moves: u32,
    ) -> impl Fn(Move) -> u64 + use<'q> {
        let question = self.work.draws.key(position, mover, moves) ^ position.key();
        move |mv| position.likely_key_after(mv) ^ question
    }
}

/// Whether there is a mate within `moves`, if `known` settles that. The prover's mates are exact.
#[inline(always)]
fn answer(known: MateEntry, moves: u32) -> Option<Option<Mate>> {
    match known.mate {
        Some(mate) => Some((mate <= moves).then_some(Mate { moves: mate, next: known.best_move })),
        None => (known.searched >= moves).then_some(None),
    }
}
