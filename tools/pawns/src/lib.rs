//! Pawn endings as sums of combinatorial games.
