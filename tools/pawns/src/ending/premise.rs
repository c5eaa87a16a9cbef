//! What must be true of a position before its groups can be added up.

use trebuchet_movegen::{Bitboard, Color, Move, Position, Role, Setup};

use super::proof::{LONGEST_WIN, Prover};
use super::refusal::{Reason, Refusal, place};
use super::tempo::TempoFight;

/// A king that is farther than this from every pawn is holding nothing.
const KINGS_REACH: u8 = 2;

/// Checks that the kings are tied and no pawn gets through. Gives the groups, and the position
/// with each side to move, by [`Color::index`].
pub(super) fn check(
    position: &Position,
    prover: &mut Prover,
) -> Result<(TempoFight, [Position; 2]), Refusal> {
    if Color::ALL.into_iter().any(|side| position.officers(side).any()) {
        return Err(Refusal::new(
            Reason::Pieces,
            "there is more on the board than kings and pawns",
        ));
    }
    if position.halfmove_clock() >= Position::FIFTY_MOVES - 2 * LONGEST_WIN {
        return Err(Refusal::new(
            Reason::FiftyMoves,
            "the fifty-move rule might end the game first",
        ));
    }
    let mover = position.side_to_move();
    let in_check = |_| Refusal::new(Reason::Interaction, format!("{mover} is in check"));
    let passed = Setup { side_to_move: !mover, en_passant: None, ..position.to_setup() };
    let passed = Position::try_from(&passed).map_err(in_check)?;
    let turns = Color::ALL.map(|side| if side == mover { *position } else { passed });
    turns.iter().try_for_each(|turn| check_king(turn, prover))?;
    let mut fight = TempoFight::new(position);
    check_breakthroughs(position, &passed, &mut fight)?;
    turns.iter().try_for_each(|turn| check_checks(turn, prover))?;
    Ok((fight, turns))
}

/// A king is tied if each of its moves drops a pawn, or would lose but for the spare pawn moves.
fn check_king(position: &Position, prover: &mut Prover) -> Result<(), Refusal> {
    let side = position.side_to_move();
    let king = position.king(side);
    if position.by_role(Role::Pawn).all(|pawn| pawn.distance(king) > KINGS_REACH) {
        return Err(Refusal::free_king(side, "it is near no pawn"));
    }
    let mut moves = position.legal_moves().into_iter().filter(|mv| mv.from() == king);
    match moves
        .find(|&mv| !drops_a_pawn(position, mv) && !prover.loses(position, mv, Bitboard::EMPTY))
    {
        Some(mv) => Err(Refusal::free_king(side, &format!("{} may do no harm", position.san(mv)))),
        None => Ok(()),
    }
}

fn drops_a_pawn(position: &Position, mv: Move) -> bool {
    let next = position.play(mv);
    let king = next.king(next.side_to_move());
    !mv.is_capture()
        && next.legal_moves().iter().any(|reply| reply.from() == king && reply.is_capture())
}

/// A mere threat of the side that waits is no obstacle: the mover has to answer it.
fn check_breakthroughs(
    position: &Position,
    passed: &Position,
    fight: &mut TempoFight,
) -> Result<(), Refusal> {
    let mover = position.side_to_move();
    let (side, files) = match fight.breakthrough(position, mover)? {
        Some(_) if fight.breakthrough(passed, !mover)?.is_some() => {
            return Err(Refusal::new(
                Reason::Race,
                "both sides can force a pawn through, so it is a race",
            ));
        }
        Some(files) => (mover, files),
        None => match fight.breakthrough(position, !mover)? {
            Some(files) => (!mover, files),
            None => return Ok(()),
        },
    };
    let explanation = format!("{side} can force a breakthrough on {}", place(files));
    Err(Refusal::new(Reason::Breakthrough, explanation))
}

fn check_checks(position: &Position, prover: &mut Prover) -> Result<(), Refusal> {
    let mut checks = position.legal_moves().into_iter().filter(|&mv| position.play(mv).in_check());
    checks.find(|&mv| !prover.loses(position, mv, Bitboard::EMPTY)).map_or(Ok(()), |mv| {
        let (side, check) = (position.side_to_move(), position.san(mv));
        let explanation =
            format!("{side}'s pawns interact with the kings: {check} may break the stand-off");
        Err(Refusal::new(Reason::Interaction, explanation))
    })
}
