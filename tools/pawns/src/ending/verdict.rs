//! Shows that the winner of the sum also wins the game of chess.
//!
//! That is no formality: the loser's king can leave its post for the other pawns, and whether it
//! comes in time depends on where they have stopped. So every way of spending the loser's pawn
//! moves is followed, with the sum's answer to each, and the king's moves are played out.

use rustc_hash::FxHashMap;
use trebuchet_movegen::{Bitboard, Color, Move, Position};

use super::proof::Prover;
use super::refusal::{Reason, Refusal};
use super::tempo::TempoFight;

const NODE_BUDGETS: [usize; 3] = [4_000, 25_000, 150_000];
const MAX_NODES: usize = 2_000_000;
const MAX_POSITIONS: usize = 50_000;

/// A line that may save the game for the loser of the sum, if there is one.
type Escape = Option<Vec<Move>>;

pub(super) struct Verifier {
    pub(super) fight: TempoFight,
    prover: Prover,
    escapes: FxHashMap<u64, Escape>,
}

impl Verifier {
    pub(super) fn new(fight: TempoFight, prover: Prover) -> Self {
        Self { fight, prover, escapes: FxHashMap::default() }
    }

    /// A line by which the loser of the sum may yet save the game. Easy wins are looked for first,
    /// as the winner often has a choice.
    pub(super) fn doubt(&mut self, position: &Position, loser: Color) -> Result<Escape, Refusal> {
        let mut escape = None;
        for nodes in NODE_BUDGETS {
            self.prover.nodes_per_question = nodes;
            self.escapes.retain(|_, escape| escape.is_none());
            escape = if loser == position.side_to_move() {
                self.escape(position)?
            } else {
                self.escape_from_every_win(position, None)?
            };
            if escape.is_none() {
                break;
            }
        }
        Ok(escape)
    }

    /// A line by which the side to move, which loses the sum, may yet save the game.
    fn escape(&mut self, position: &Position) -> Result<Escape, Refusal> {
        if let Some(known) = self.escapes.get(&position.key()) {
            return Ok(known.clone());
        }
        let escape = self.find_escape(position)?;
        self.escapes.insert(position.key(), escape.clone());
        Ok(escape)
    }

    /// The same with the winner to move, who needs one good move among those that win the sum.
    fn escape_from_every_win(
        &mut self,
        position: &Position,
        latest: Option<Move>,
    ) -> Result<Escape, Refusal> {
        let mut answers = self.fight.winning_moves(position)?;
        // Pawns that are stopped early are slow to promote.
        answers.sort_by_key(|&answer| {
            let is_settled = self.escapes.get(&position.play(answer).key()) == Some(&None);
            let files_away = latest.map(|mv| mv.to().file().abs_diff(answer.to().file()));
            let is_long = answer.from().distance(answer.to()) == 2;
            (!is_settled, !answer.is_capture(), files_away, !is_long)
        });
        let mut first_escape = None;
        for answer in answers {
            let Some(line) = self.escape(&position.play(answer))? else { return Ok(None) };
            first_escape.get_or_insert([vec![answer], line].concat());
        }
        Ok(Some(first_escape.unwrap_or_default()))
    }

    fn find_escape(&mut self, position: &Position) -> Result<Escape, Refusal> {
        let loser = position.side_to_move();
        // Once a pawn is getting through, there is nothing left to count.
        let breach = self.fight.breakthrough(position, !loser)?;
        let mut tempo_moves = Vec::new();
        if breach.is_none() {
            tempo_moves.extend(self.fight.moves(position)?.into_iter().map(|(mv, _)| mv));
        }
        for mv in position.legal_moves().into_iter().filter(|mv| !tempo_moves.contains(mv)) {
            if !self.loses(position, mv, breach.unwrap_or_default())? {
                return Ok(Some(vec![mv]));
            }
        }
        for &mv in &tempo_moves {
            if let Some(line) = self.escape_from_every_win(&position.play(mv), Some(mv))? {
                return Ok(Some([vec![mv], line].concat()));
            }
        }
        let is_stalemate = position.count_moves() == 0;
        Ok(is_stalemate.then(Vec::new))
    }

    /// A pawn move that is no option upsets its group, whose pawns then join in.
    fn loses(&mut self, position: &Position, mv: Move, breach: Bitboard) -> Result<bool, Refusal> {
        if self.prover.nodes > MAX_NODES || self.escapes.len() > MAX_POSITIONS {
            let explanation =
                "there are too many lines to check that the winner of the sum wins the game";
            return Err(Refusal::new(Reason::TooLarge, explanation));
        }
        let is_pawn_move = mv.from() != position.king(position.side_to_move());
        let upset = self.fight.files().find(|files| is_pawn_move && files.contains(mv.from()));
        Ok(self.prover.loses(position, mv, breach | upset.unwrap_or_default()))
    }
}
