//! The catalogue of terms. `spread` and `step` are orders of magnitude for the tuner, in
//! centipawns; they carry no sign and no value.

use super::term::{Term, Topic, terms};

/// The number of weights in all terms.
pub const WEIGHT_COUNT: usize = TERMS[TERMS.len() - 1].weights().end;

terms! {
    /// Each pawn, knight, bishop, rook and queen.
    MATERIAL: Material, 1 x 5, spread 200;
    /// Bishops on both colours.
    BISHOP_PAIR: Material, 1 x 1, spread 50;
    /// Each knight, bishop, rook and queen, for each own pawn more than four.
    WITH_PAWNS: Material, 1 x 4, spread 1;
    /// Having any non-pawn piece, without which there is no move to spare.
    ANY_OFFICER: Material, 1 x 1, spread 50;

    /// A pawn on ranks 2 to 7, from the edge file to the centre.
    PAWN_SQUARES: Placement, 6 x 4, spread 25, step 15 and 20;
    /// A knight on ranks 1 to 8, from the edge file to the centre.
    KNIGHT_SQUARES: Placement, 8 x 4, spread 35, step 20 and 20;
    /// A bishop, likewise.
    BISHOP_SQUARES: Placement, 8 x 4, spread 20, step 15 and 15;
    /// A rook, likewise.
    ROOK_SQUARES: Placement, 8 x 4, spread 30, step 10 and 20;
    /// A queen, likewise.
    QUEEN_SQUARES: Placement, 8 x 4, spread 30, step 15 and 20;
    /// The king, likewise.
    KING_SQUARES: Placement, 8 x 4, spread 70, step 25 and 25;

    /// Each pawn beyond the first on its file.
    DOUBLED: Pawns, 1 x 1, spread 50;
    /// A pawn held back by an enemy pawn, whose neighbours have all gone ahead.
    BACKWARD: Pawns, 1 x 1, spread 50;
    /// A pawn with no friend on an adjacent file.
    ISOLATED: Pawns, 1 x 1, spread 50;
    /// A backward or isolated pawn with no enemy pawn ahead on its file.
    EXPOSED: Pawns, 1 x 1, spread 20;
    /// A pawn defended by a pawn, on ranks 2 to 7.
    CONNECTED: Pawns, 1 x 6, spread 50, step 20;
    /// Two pawns side by side, on ranks 2 to 7.
    PHALANX: Pawns, 1 x 6, spread 80, step 30;
    /// Each safe square of the central files behind own pawns.
    SPACE: Pawns, 1 x 1, spread 5;

    /// A passed pawn on ranks 2 to 7.
    PASSED: PassedPawns, 1 x 6, spread 150, step 50;
    /// A pawn that can become passed by exchanges, on ranks 2 to 7.
    CANDIDATE: PassedPawns, 1 x 6, spread 50, step 20;
    /// A passed pawn, for each file between it and the edge.
    PASSED_FILE: PassedPawns, 1 x 1, spread 10;
    /// A passed pawn on ranks 2 to 7, for each step more than three from its own king.
    PASSED_OWN_KING: PassedPawns, 1 x 6, spread 25, step 8;
    /// Likewise from the enemy king.
    PASSED_ENEMY_KING: PassedPawns, 1 x 6, spread 40, step 12;
    /// A passed pawn on ranks 4 to 7 with a piece in front of it.
    PASSED_BLOCKED: PassedPawns, 1 x 4, spread 50, step 25;
    /// A passed pawn on ranks 4 to 7 that can step forward safely.
    PASSED_SAFE_STEP: PassedPawns, 1 x 4, spread 60, step 25;
    /// A passed pawn on ranks 4 to 7 whose whole path is free of enemies and their attacks.
    PASSED_SAFE_PATH: PassedPawns, 1 x 4, spread 100, step 40;
    /// A passed pawn on ranks 4 to 7 with an own, or an enemy, rook behind it.
    PASSED_ROOK_BEHIND: PassedPawns, 1 x 2, spread 30;
    /// Having a passed pawn that a lone king cannot catch.
    UNSTOPPABLE: PassedPawns, 1 x 1, spread 300;

    /// Each safe move of a pawn, knight, bishop, rook, queen and king.
    MOBILITY: Mobility, 1 x 6, spread 10;
    /// On top of that, a knight with 0 to 8 safe moves.
    KNIGHT_MOVES: Mobility, 1 x 9, spread 30, step 10;
    /// A bishop with 0 to 13.
    BISHOP_MOVES: Mobility, 1 x 14, spread 30, step 8;
    /// A rook with 0 to 14.
    ROOK_MOVES: Mobility, 1 x 15, spread 30, step 7;
    /// A queen with 0 to 27, in twos.
    QUEEN_MOVES: Mobility, 1 x 14, spread 30, step 8;

    /// A knight, or a bishop, defended by a pawn where no enemy pawn can drive it away.
    OUTPOST: Pieces, 1 x 2, spread 30;
    /// Each free outpost that a knight can reach.
    OUTPOST_IN_REACH: Pieces, 1 x 1, spread 20;
    /// A knight or bishop just behind a pawn.
    MINOR_BEHIND_PAWN: Pieces, 1 x 1, spread 15;
    /// A knight, bishop, rook and queen, for each step more than three from its own king.
    OWN_KING_DISTANCE: Pieces, 1 x 4, spread 5;
    /// A bishop, for each own pawn on its colour, and again for each of those that is blocked.
    BAD_BISHOP: Pieces, 1 x 2, spread 10;
    /// A bishop that sees two centre squares past the non-pawn pieces.
    LONG_DIAGONAL: Pieces, 1 x 1, spread 20;
    /// A rook on a half-open, or an open, file.
    ROOK_FILE: Pieces, 1 x 2, spread 30;
    /// A rook shut in by its own king, which cannot castle.
    TRAPPED_ROOK: Pieces, 1 x 1, spread 30;
    /// Each non-pawn piece pinned to its king.
    PINNED: Pieces, 1 x 1, spread 30;

    /// A pawn attacks a knight or bishop, a rook, a queen.
    PAWN_THREAT: Threats, 1 x 3, spread 80, step 20;
    /// A knight or bishop attacks a weak pawn, a knight or bishop, a rook, a queen.
    MINOR_THREAT: Threats, 1 x 4, spread 60, step 30;
    /// A rook attacks a weak pawn, a weak knight or bishop, a queen.
    ROOK_THREAT: Threats, 1 x 3, spread 60, step 40;
    /// The king attacks a weak pawn or piece.
    KING_THREAT: Threats, 1 x 1, spread 40;
    /// An attacked pawn, or piece, has no defender.
    HANGING: Threats, 1 x 2, spread 30;
    /// A safe step of a pawn would attack a non-pawn piece.
    PUSH_THREAT: Threats, 1 x 1, spread 20;
    /// Each safe square from which a knight, or a bishop or rook, would attack the queen.
    QUEEN_HARASSED: Threats, 1 x 2, spread 15;
    /// Each square that both sides attack and the enemy does not hold firmly.
    CONTESTED: Threats, 1 x 1, spread 5;

    /// No pawn, or one 0 to 4 ranks ahead of the king, on its outer, own and inner file.
    SHELTER: Shelter, 3 x 6, spread 30, step 30 and 15;
    /// No enemy pawn, or one 0 to 4 ranks ahead, on each of those files: free, then blocked.
    STORM: Shelter, 2 x 6, spread 25, step 30;
    /// Each step from the king to the nearest pawn.
    KING_TO_PAWNS: Shelter, 1 x 1, spread 15;
    /// Having a right to castle.
    MAY_CASTLE: Shelter, 1 x 1, spread 40;

    /// Having the move.
    TEMPO: Tempo, 1 x 1, spread 20;

    /// The danger to every king.
    DANGER: Danger, 1 x 1, spread 50;
    /// The enemy has no queen.
    NO_QUEEN: Danger, 1 x 1, spread 100;
    /// Each knight, bishop, rook and queen that attacks the king's zone.
    ZONE_ATTACKER: Danger, 1 x 4, spread 20, step 10;
    /// Each of their attacks on a square of the zone.
    ZONE_ATTACK: Danger, 1 x 1, spread 10;
    /// Each attacked square of the zone that at most the king or queen defends.
    ZONE_WEAKNESS: Danger, 1 x 1, spread 20;
    /// A safe check by a knight, bishop, rook and queen.
    SAFE_CHECK: Danger, 1 x 4, spread 60, step 25;
    /// Each other check by a knight, bishop or rook.
    UNSAFE_CHECK: Danger, 1 x 1, spread 15;
    /// Each attack on the king's wing, and each square defended there.
    WING: Danger, 1 x 2, spread 5;
    /// Each file at or beside the king with no pawn to shield it.
    MISSING_SHIELD: Danger, 1 x 1, spread 20;
    /// A knight guards a square next to the king.
    KNIGHT_GUARD: Danger, 1 x 1, spread 15;

    /// The leader has no pawn, and one minor piece or two knights at most.
    NO_MATING_FORCE: Drawishness, 1 x 1, spread 200;
    /// The leader has only rook's pawns, no bishop for their corner, and the enemy king is there.
    WRONG_CORNER: Drawishness, 1 x 1, spread 200;
    /// The leader has no pawn, and is at most a minor piece ahead.
    PAWNLESS: Drawishness, 1 x 1, spread 100;
    /// The leader has 1 to 4 pawns, and is less than a minor piece ahead in non-pawn pieces.
    FEW_PAWNS: Drawishness, 1 x 4, spread 25, step 12;
    /// Bishops on opposite colours: alone, or with other non-pawn pieces.
    OPPOSITE_BISHOPS: Drawishness, 1 x 2, spread 50;
    /// With such bishops alone, each of the leader's passed pawns.
    OPPOSITE_BISHOPS_PASSED: Drawishness, 1 x 1, spread 15;
    /// One rook each, and the leader is at most a pawn ahead.
    ROOK_ENDING: Drawishness, 1 x 1, spread 25;
    /// All pawns are on one wing, and the leader is less than a minor piece ahead, pawns apart.
    ONE_WING: Drawishness, 1 x 1, spread 25;
}
