//! The selective search for a mate. Each line pays for its attacking moves out of a budget, and
//! ends when that is spent, so forcing play is followed far and loose play hardly at all.
//! Every defence is answered, so a mate is a proof. A failure proves nothing.
//!
//! A node is an attacking move that is played, or a position whose moves are sorted. On average that
//! takes as long as one of alpha-beta's.

use trebuchet_movegen::{Move, MoveList, Position, cpu};

use super::costs::{self, Attack, Context, Experience, MOST_DEFENCES, Pressure};
use super::ordering::{self, Queue};
use super::workspace::Workspace;
use crate::monitor::Stopped;
use crate::solver::*;
use crate::transposition::MateEntry;
use crate::{Request, Score};

/// The attacker's moves to mate, and the first of them.
type Found = Result<Option<(u32, Move)>, Stopped>;

/// How far a line may still go.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// The attacker's.
    pub moves: u32,
    pub budget: i32,
    /// What the move in hand may cost before the budget is touched.
    credit: i32,
}

impl Reach {
    pub fn new(moves: u32, budget: i32) -> Self {
        Self { moves, budget, credit: 0 }
    }

    fn less(self, cost: i32) -> Self {
        let credit = self.credit - cost;
        Self { budget: self.budget + credit.min(0), credit: credit.max(0), ..self }
    }

    /// A little more budget than has failed is not worth another search.
    fn has_failed(self, known: MateEntry) -> bool {
        self.moves <= known.searched && self.budget <= known.budget + NEGLIGIBLE_BUDGET
    }

    fn failure(self, known: MateEntry) -> MateEntry {
        MateEntry { searched: self.moves, budget: self.budget, ..known }
    }
}

pub(super) struct Finder<'w, 'a> {
    pub work: Workspace<'w, 'a>,
    pub experience: &'w mut Experience,
    /// How many positions had a mate in one.
    pub mates_seen: &'w mut u64,
    /// The keys of the attacker's positions on the way here, to cut off cycles.
    pub path: Vec<u64>,
}

impl Finder<'_, '_> {
    /// A mate by one of the moves that the request allows.
    pub fn search(&mut self, request: &Request, reach: Reach) -> Found {
        let root = request.game.position();
        // Another thread, or the search for an earlier move of the game, may have found one.
        let known = request.allowed_moves().filter_map(|mv| {
            let next = root.play(mv);
            let known = self.probe(&next).mate.filter(|_| !self.work.draws.include(&next));
            Some((if next.is_checkmate() { 0 } else { known? } + 1, mv))
        });
        match known.min_by_key(|&(moves, _)| moves) {
            Some(mate) if mate.0 <= reach.moves => Ok(Some(mate)),
            _ if reach.moves <= 1 => Ok(None),
            slower => {
                let (slower, context) = (slower.map(|it| it.1), Context::default());
                self.try_moves(root, reach, context, slower, |mv| request.allows(mv))
            }
        }
    }

    /// The whole line from `key`, which is known to mate within `moves`. Side lines may have been
    /// shortened since, so the defences are followed until the longest has its length confirmed.
    pub fn line(
        &mut self,
        position: &Position,
        key: Move,
        moves: u32,
    ) -> Result<Vec<Move>, Stopped> {
        let (next, mut defences) = (position.play(key), Vec::new());
        for defence in next.legal_moves() {
            let (length, answer) = self.recall(&next.play(defence), moves - 1)?;
            defences.push((length, defence, answer));
        }
        while let Some((length, defence, answer)) = defences.iter_mut().max_by_key(|it| it.0) {
            let rest = self.line(&next.play(*defence), *answer, *length)?;
            let found = rest.len().div_ceil(2) as u32;
            if std::mem::replace(length, found) == found {
                self.store_mate(&next, found, None);
                self.store_mate(position, found + 1, Some(key));
                return Ok([vec![key, *defence], rest].concat());
            }
        }
        Ok(vec![key])
    }

    /// A mate that was proved before. The table may have lost it.
    fn recall(&mut self, position: &Position, moves: u32) -> Result<(u32, Move), Stopped> {
        self.work.count_node()?;
        let reach = Reach::new(moves, MateEntry::MOST_BUDGET);
        self.attack_by_steps(position, reach, Context::default())?.ok_or(Stopped)
    }

    /// Where a mate is expected, small budgets come first: they find the simple ones.
    fn attack_by_steps(&mut self, position: &Position, reach: Reach, context: Context) -> Found {
        for steps in (0..=reach.budget / INNER_STEP).rev() {
            let reach = Reach::new(reach.moves, reach.budget - steps * INNER_STEP);
            if let Some(mate) = self.attack(position, reach, context)? {
                return Ok(Some(mate));
            }
        }
        Ok(None)
    }

    fn attack(&mut self, position: &Position, reach: Reach, context: Context) -> Found {
        let reach = Reach { credit: 0, ..reach };
        if self.work.draws.include(position) {
            return Ok(None);
        }
        if let Some(mv) = position.mate_in_one() {
            *self.mates_seen += 1;
            self.experience.note_mate(position, mv);
            return Ok(Some((1, mv)));
        }
        if reach.moves <= 1 || !position.by_color(position.side_to_move()).has_many() {
            return Ok(None);
        }
        let known = self.probe(position);
        if let Some(mate) = known.mate.filter(|&moves| moves <= reach.moves).zip(known.best_move) {
            return Ok(Some(mate));
        } else if reach.budget <= 0
            || reach.has_failed(known)
            || self.path.contains(&position.key())
        {
            return Ok(None);
        }
        self.work.count_node()?;
        self.path.push(position.key());
        let found = self.try_moves(position, reach, context, known.best_move, |_| true);
        self.path.pop();
        match found? {
            Some((moves, mv)) => self.store_mate(position, moves, Some(mv)),
            None => self.store(position, reach.failure(known)),
        }
        found
    }

    fn try_moves(
        &mut self,
        position: &Position,
        mut reach: Reach,
        context: Context,
        slower: Option<Move>,
        is_allowed: impl Fn(Move) -> bool,
    ) -> Found {
        let (mut queue, budget) = (Queue::default(), reach.budget);
        let advice = self.advice(position, reach).filter(|&(mv, _)| is_allowed(mv));
        cpu::dispatch(
            #[inline(always)]
            || {
                let (attack, mut checks) = (Attack::new(position, context), MoveList::new());
                position.for_each_check(|mv| checks.push(mv));
                reach.budget -= attack.cost(checks.len());
                if reach.budget > 0 {
                    let cost_of = attack.move_costs(self.experience, slower);
                    for &mv in &position.legal_moves() {
                        let cost = cost_of(mv, checks.contains(&mv));
                        if cost <= reach.budget
                            && is_allowed(mv)
                            && advice.is_none_or(|it| it.0 != mv)
                        {
                            queue.push(cost, mv);
                        }
                    }
                }
            },
        );
        reach.moves -= 1;
        let advised =
            advice.map(|(mv, credit)| (mv, Reach { budget: budget - 1, credit, ..reach }));
        let others = std::iter::from_fn(|| queue.pop().map(|(cost, mv)| (mv, reach.less(cost))));
        self.work.team.first(
            advised.into_iter().chain(others),
            |(mv, reach)| (reach.budget > SHARING_BUDGET).then(|| !position.likely_key_after(mv)),
            |(mv, reach)| {
                self.work.count_node()?;
                let moves = self.defend(&self.play(position, mv), mv, reach)?;
                moves.inspect(|_| self.experience.note_success(position, mv, context));
                Ok(moves.map(|moves| (moves + 1, mv)))
            },
        )
    }

    /// A move with which alpha-beta has won, and the credit that it gets for that.
    fn advice(&self, position: &Position, reach: Reach) -> Option<(Move, i32)> {
        let entry = self.work.table.probe(position, 0)?;
        let goal = Score::from_centipawns(ADVISING_SCORE);
        let (score, mv) = (entry.score_settling(goal).filter(|&it| it >= goal)?, entry.best_move?);
        let credit = match score.mate_in() {
            Some(moves) if moves.unsigned_abs() <= reach.moves => CREDIT_OF_A_MATE,
            Some(_) => CREDIT_OF_A_LATE_MATE,
            None => CREDIT_OF_A_WIN,
        };
        position.is_legal(mv).then_some((mv, credit))
    }

    /// The moves that it takes to mate against every defence to `attack`.
    fn defend(
        &mut self,
        position: &Position,
        attack: Move,
        reach: Reach,
    ) -> Result<Option<u32>, Stopped> {
        let (replies, passed) = (position.count_moves(), position.pass());
        if replies == 0 || self.work.draws.include(position) {
            return Ok(position.is_checkmate().then_some(0));
        }
        let killer = passed.as_ref().and_then(Position::mate_in_one);
        let left = reach.less(cpu::dispatch(
            #[inline(always)]
            || costs::of_freedom(position, replies, killer.is_some()),
        ));
        if left.budget < 0 {
            return Ok(None);
        }
        let known = self.probe(position);
        if known.mate.is_some_and(|moves| moves <= reach.moves) {
            return Ok(known.mate);
        } else if reach.has_failed(known) {
            return Ok(None);
        }

        let mut context = Context { attack: Some(attack), defence: None, killer };
        let mut glance = left.less(SCREENING_COST);
        let pressure = match passed {
            None => Pressure::Check,
            Some(_) if killer.is_some() => Pressure::Threat,
            Some(_) if replies <= FEW_REPLIES => Pressure::FewMoves,
            Some(passed) => {
                glance = left.less(THREAT_COST);
                let short = Reach { moves: reach.moves.min(LONGEST_THREAT), ..glance };
                if short.budget > 0 {
                    context.killer = self.attack(&passed, short, context)?.map(|threat| threat.1);
                }
                context.killer.map_or(Pressure::None, |_| Pressure::Threat)
            }
        };
        if pressure == Pressure::None && left.budget < costs::of_defences(pressure, 0, replies) {
            return Ok(None);
        }
        glance.budget = glance.budget.min(MOST_SCREENING_BUDGET);
        let result =
            self.try_defences(position, known.best_move, context, pressure, [glance, left, reach])?;
        match result {
            Ok(moves) => self.store_mate(position, moves, None),
            Err(mv) => {
                *self.work.killers.reply_to(attack) = Some(mv);
                self.store(position, MateEntry { best_move: Some(mv), ..reach.failure(known) });
            }
        }
        Ok(result.ok())
    }

    /// The longest mate, or else the defence that holds. Replies that are mated at a `glance` are
    /// no real defences, and cost nothing. The attack had the `whole` reach, and has some `left`.
    fn try_defences(
        &mut self,
        position: &Position,
        last_held: Option<Move>,
        mut context: Context,
        pressure: Pressure,
        [glance, left, whole]: [Reach; 3],
    ) -> Result<Result<u32, Move>, Stopped> {
        self.work.count_node()?;
        let (replies, mut queue) = (position.legal_moves(), Queue::default());
        let killer = context.attack.and_then(|attack| *self.work.killers.reply_to(attack));
        let bonus =
            |mv| 1000 * i32::from(Some(mv) == last_held) + 40 * i32::from(Some(mv) == killer);
        let is_deep = left.budget > ORDERING_BUDGET;
        cpu::dispatch(
            #[inline(always)]
            || ordering::defences(&mut queue, position, &replies, is_deep, bonus),
        );
        let (mut defences, mut longest) = (MoveList::new(), 0);
        let is_screened = pressure != Pressure::None && replies.len() > 1;
        while is_screened
            && defences.len() <= MOST_DEFENCES
            && let Some((_, mv)) = queue.pop()
        {
            context.defence = Some(mv);
            match self.attack(&self.play(position, mv), glance, context)? {
                Some((moves, _)) => longest = longest.max(moves),
                None if left.moves == 1 => return Ok(Err(mv)),
                None => defences.push(mv),
            }
        }
        let left = left.less(costs::of_defences(pressure, defences.len(), replies.len() as u32));
        let rest = std::iter::from_fn(|| Some(queue.pop()?.1));
        for (index, mv) in defences.into_iter().chain(rest).enumerate() {
            context.defence = Some(mv);
            let found = match index {
                0 if left.budget < 0 => None,
                0 => self.attack(&self.play(position, mv), left, context)?,
                // With the best defence beaten the move is likely to be right, and its cost is repaid.
                _ => {
                    let repaid =
                        Reach { budget: whole.budget.min(left.budget + MOST_REFUND), ..left };
                    self.attack_by_steps(&self.play(position, mv), repaid, context)?
                }
            };
            let Some((moves, answer)) = found else { return Ok(Err(mv)) };
            longest = longest.max(moves);
            context.killer = if moves > 1 { Some(answer) } else { context.killer };
        }
        Ok(Ok(longest))
    }

    #[inline(always)]
    fn play(&self, position: &Position, mv: Move) -> Position {
        self.work.table.prefetch(self.work.draws.finders_key(position.likely_key_after(mv)));
        position.play(mv)
    }

    #[inline(always)]
    fn probe(&self, position: &Position) -> MateEntry {
        self.work.table.probe_mate(self.work.draws.finders_key(position.key()))
    }

    fn store(&self, position: &Position, entry: MateEntry) {
        self.work.table.store_mate(self.work.draws.finders_key(position.key()), entry);
    }

    fn store_mate(&self, position: &Position, moves: u32, best_move: Option<Move>) {
        self.store(position, MateEntry { mate: Some(moves), best_move, ..MateEntry::default() });
    }
}
