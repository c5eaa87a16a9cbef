//! The solver's numbers, in one table. They follow the solver, and may change in any release.
//!
//! Scores are in centipawns. The shares of the side searches are among the [`Params`](crate::Params).

use trebuchet_movegen::Position;

use crate::Depth;

/// Whether there are too many pieces for the rules that suit endings.
pub fn is_middlegame(position: &Position) -> bool {
    position.occupied().len() > MOST_PIECES_OF_AN_ENDING
}

/// A plus of no more than this does not win.
pub const DRAWISH: i32 = 50;
/// One of more than this does, if it can be converted.
pub const WINNING: i32 = 150;
/// With more pieces it is a middlegame.
const MOST_PIECES_OF_AN_ENDING: u32 = 16;
/// This many plies without a capture or a pawn move are a standstill.
pub const STANDSTILL: u8 = 10;
/// A search that settles a doubt has so many times the nodes of the last.
pub const GROWTH: u32 = 4;
/// Shallower scores are too unsteady to start a side search by.
pub(crate) const FIRST_DEPTH: Depth = 8;

// The judge. A search with a share has the limits divided by it.

/// The share of the first search for a cook.
pub const KEY_SHARE: u32 = 1;
/// That of any other question on the main line.
pub const MAIN_LINE_SHARE: u32 = 4;
/// That of a question on a side line.
pub const SIDE_LINE_SHARE: u32 = 16;
/// That of each move of a playout, and of the searches that choose the main line.
pub const MOVE_SHARE: u32 = 100;
/// After a longer search for the key than this, a full search has a quarter of its nodes.
pub const MOST_EQUAL_NODES: u64 = 1_000_000;
/// A claim against a study takes at least so many nodes. In endings of four men a quarter of the
/// cooks are false with 500 nodes, and up to 100,000 the defender of a playout still blunders.
pub const LEAST_CLAIM_NODES: u64 = 250_000;
/// A playout is drawn once its score has stayed within this...
pub const LEVEL: i32 = 15;
/// ...for this many plies.
pub const LEVEL_PLIES: usize = 8;
/// It is won at a capture or a pawn move with this score...
pub const LOPSIDED: i32 = 600;
/// ...if that has grown by this much, since a fortress keeps the score of its material.
pub const PROGRESS: i32 = 200;
/// In plies: enough for the fifty-move rule to end it.
pub const LONGEST_PLAYOUT: usize = 130;
/// The fewest blocked pawns of a locked position, and the most pieces beside kings and pawns.
pub const LOCK: (u32, u32) = (4, 4);
/// From this count of quiet plies on, the fifty-move rule may decide.
pub const PRESSING_CLOCK: u8 = 30;
/// The nodes of each search on the way to a proof, at first.
pub const FIRST_PROOF_NODES: u64 = 10_000;
/// How many other moves are scored or named beside a move of the solution.
pub const RIVALS: usize = 3;
/// How many are tried at most, since a minor dual may hide a real one.
pub const MOST_DUALS: usize = 8;

// The main line. An only move has a merit of 1.

/// Its choice gets the nodes of this many full searches.
pub const MAIN_LINE_BUDGET: u64 = 2;
/// The share of the search that screens a defence.
pub const SCREEN_SHARE: u32 = 800;
/// That of the search that decides whether a move is the only one.
pub const CONFIRMING_SHARE: u32 = 8;
/// The result is plain once there are this many ways to it.
pub const MAX_SOLUTIONS: usize = 3;
/// This many defences in one position are followed, and as many that need other answers...
pub const BREADTH: usize = 6;
/// ...with up to so many for each, since a tiny search may name the wrong one.
pub const DEFENCES_PER_ANSWER: usize = 2;
/// What a move must add to a line's merit for the line to stay as urgent to explore.
pub const MERIT_PER_MOVE: f64 = 0.5;
/// The merit of ending in mate or stalemate.
pub const MERIT_OF_A_POINT: f64 = 2.0;
/// That of an only move by a solver who is already a piece up.
pub const MERIT_WHEN_AHEAD: f64 = 0.1;
/// What such a solver's line loses in urgency, since it has few only moves to come.
pub const COST_WHEN_AHEAD: f64 = 1.0;
/// What a defence loses in merit for each that is stronger.
pub const RANK_COST: f64 = 0.05;
/// In plies.
pub const LONGEST_MAIN_LINE: usize = 50;
/// The plies shown after the last only move, unless they lead to mate.
pub const TAIL: usize = 4;
/// The same of a try or a side line.
pub const SIDE_LINE: usize = 6;

// The forcing search

/// The scores that it tries to reach in turn: a draw, a win and a decisive lead.
pub(crate) const GOALS: [i32; 3] = [-25, 250, 700];
/// A goal nearer than this would be reached by the evaluator's noise alone.
pub(crate) const LEAST_GAIN: i32 = 75;
/// The effort of the first attempt at a goal, in nodes. Each later one has twice as much.
pub(crate) const FIRST_EFFORT: f32 = 4000.0;
/// The search of a mating net gets this many nodes for each of its effort.
pub(crate) const MATING_NET_FACTOR: f32 = 8.0;
/// Less effort than this does not pay for weighing the moves of one position.
pub(crate) const LEAST_EFFORT: f32 = 100.0;
pub(crate) const LONGEST_FORCING_LINE: usize = 120;
/// Counting stops here: a move that leaves more defences forces nothing.
pub(crate) const MANY_DEFENCES: usize = 7;
/// With so few moves the defender may be in zugzwang, so the lack of a threat proves nothing.
pub(crate) const FEW_MOVES: usize = 10;
/// The weight of giving up, which drains the effort of a line that has no forcing move.
pub(crate) const RESIGNATION: f32 = 0.03;

// The rival search

/// The centipawns on each side of its last score in which a rival is first searched.
pub(crate) const RIVAL_WINDOW: i32 = 20;
/// A rival is believed from this many plies below alpha-beta's depth, and searched to as many above.
pub(crate) const DEPTH_RANGE: Depth = 4;
/// A rival that is this many centipawns behind gets half the nodes of one that is level.
pub(crate) const HALVING_GAP: f32 = 280.0;
/// A rival that once seemed this many centipawns behind counts fully as a sacrifice.
pub(crate) const SACRIFICE: f32 = 250.0;
/// The weight of one that never seemed behind, which alpha-beta searches well enough.
pub(crate) const LEAST_WEIGHT: f32 = 0.15;

// The mate finder. Budgets are in the units of `mate/costs.rs`.

/// Each round has this much more budget, and takes about twice the nodes.
pub(crate) const BUDGET_STEP: i32 = 28;
/// The same inside the tree.
pub(crate) const INNER_STEP: i32 = 50;
/// The most that an attack gets back once it has beaten one defence.
pub(crate) const MOST_REFUND: i32 = 80;
/// The step grows up to the most while the rounds do not, once they have taken so many nodes.
pub(crate) const MOST_BUDGET_STEP: i32 = 200;
pub(crate) const LEAST_NARROW_NODES: u64 = 5000;
/// So little more is not worth searching a position again.
pub(crate) const NEGLIGIBLE_BUDGET: i32 = 15;
/// A shorter mate is first sought with this much less, since most of its proof is known.
pub(crate) const SHORTENING_SETBACK: i32 = 80;
/// A threat is sought with this much less, and within so many moves.
pub(crate) const THREAT_COST: i32 = 70;
pub(crate) const LONGEST_THREAT: u32 = 3;
/// A reply is screened with this much less, and never with more than the most.
pub(crate) const SCREENING_COST: i32 = 100;
pub(crate) const MOST_SCREENING_BUDGET: i32 = 60;
/// Above this it pays to play the defences in order to sort them.
pub(crate) const ORDERING_BUDGET: i32 = 60;
/// Above this a move is worth marking for the other threads.
pub(crate) const SHARING_BUDGET: i32 = 40;
/// With so few replies the defender may be in zugzwang, so no threat is sought.
pub(crate) const FEW_REPLIES: u32 = 6;
/// What alpha-beta's move may cost for nothing: if it mates in time, mates too late, or wins so much.
pub(crate) const CREDIT_OF_A_MATE: i32 = 300;
pub(crate) const CREDIT_OF_A_LATE_MATE: i32 = 100;
pub(crate) const CREDIT_OF_A_WIN: i32 = 50;
pub(crate) const ADVISING_SCORE: i32 = 500;
/// With this many mates for each node, the study search rushes at a king without flights...
pub(crate) const PROMISING_MATE_RATE: f32 = 0.1;
/// ...and with none, it does so with this part of the nodes...
pub(crate) const LEAST_PROMISE: f32 = 0.25;
/// ...until alpha-beta has had so many.
pub(crate) const MATE_RUSH: u64 = 200_000;

// Closed sets

/// The tree may take this part of the nodes, and of the memory.
pub(crate) const TREE_DIVISOR: u64 = 4;
/// Weighing an attempt takes as long as searching this many nodes.
pub(crate) const NODES_TO_WEIGH: u32 = 4;
/// The depth at which the attacker's best move is chosen, and the same on the way to a closed set.
pub(crate) const ATTACK_DEPTH: Depth = 2;
pub(crate) const URGENT_ATTACK_DEPTH: Depth = 7;
/// The attacker's next best move makes a line this many times rarer. It must be within the margin
/// of the best, and is not sought in a rout.
pub(crate) const NEXT_BEST: f32 = 4.0;
pub(crate) const NEXT_BEST_MARGIN: i32 = 150;
pub(crate) const ROUT: i32 = 1200;
/// A defender with fewer moves counts as having this many, or hopeless lines would run deepest.
pub(crate) const LEAST_CHOICE: usize = 8;
/// The rarity of a best line's positions grows by so much with each ply.
pub(crate) const BEST_LINE_RARITY: f32 = 8.0;
/// No tree grows where a set would be larger, as in any middlegame.
pub(crate) const LARGEST_BRANCH: f32 = 1e10;
/// A candidate is not kept if its set's size times its rarity is more.
pub(crate) const FARTHEST: f32 = 4e8;
/// The nodes of a plan's first attempt.
pub(crate) const FIRST_SET_NODES: u64 = 1000;
/// A set counts as at least so large, since the very small ones mostly lie behind a blunder.
pub(crate) const SMALLEST_SET: f32 = 400.0;
pub(crate) const LARGEST_SET: f32 = 1e6;
/// A perpetual check counts as a set of this size, since only the attacker's king runs.
pub(crate) const PERPETUAL_SIZE: f32 = 2000.0;
/// How far the king may stray, next door or anywhere, and by how much a set grows with that.
pub(crate) const KING_RANGES: [(u8, f32); 2] = [(1, 1.0), (7, 4.0)];
/// By how much a set grows with a piece that keeps to squares which others than the king guard,
/// with one that roams, and with pawns that may fall.
pub(crate) const GUARDED_PATROL: f32 = 5.0;
pub(crate) const FREE_PATROL: f32 = 30.0;
pub(crate) const SPARE_PAWNS: f32 = 8.0;
/// By how much it may grow with one capture or pawn move. A pawn that breaks through makes it more.
pub(crate) const GROWTH_OF_A_SET: f32 = 4.0;
/// A pawn that nothing stops is as good as a piece with this many squares.
pub(crate) const PROMOTION: f32 = 50.0;
/// The growth in positions for a passed pawn that only a piece or the king stops, or for a piece
/// that only the king can guard.
pub(crate) const PASSED_PAWN: f32 = 4.0;
pub(crate) const LOOSE_PIECE: f32 = 4.0;
/// A defender that is so far ahead needs no second look.
pub(crate) const COMFORTABLE: i32 = 300;
/// A shallow look at an exit is so deep, and a deep one goes deeper by as much at a time.
pub(crate) const EXIT_DEPTH: Depth = 4;
/// It goes no deeper after this many nodes. Exits lead to the same endings, so with the table
/// each goes deeper than the last.
pub(crate) const DEEP_EXIT_NODES: u64 = 150;
pub(crate) const DEEP_EXIT_DEPTH: Depth = 32;
/// Walking this many edges takes as long as searching a node.
pub(crate) const EDGES_PER_NODE: usize = 128;

// The mate prover

/// From this many moves on, positions are dear enough to sort with care and to share among threads.
pub(crate) const DEEP_PROOF: u32 = 3;
/// Its nodes for each 4 of alpha-beta's: if every key is wanted and it should finish, if it should
/// finish, and if not.
pub(crate) const EVERY_KEY_SHARE: u64 = 512;
pub(crate) const SHORT_PROOF_SHARE: u64 = 16;
pub(crate) const LONG_PROOF_SHARE: u64 = 2;
/// The finder's.
pub(crate) const FINDER_SHARE: u64 = 32;
/// Both may spend as if alpha-beta had had this many more, which settles a short problem at once.
pub(crate) const FIRST_MATE_NODES: u64 = 250;
/// The most nodes for a proof that nobody insists on: some seconds.
pub(crate) const MOST_OPTIONAL_NODES: u64 = 20_000_000;
/// Below this many nodes, the cost so far says little about the cost to come.
pub(crate) const LEAST_TELLING_NODES: u64 = 100_000;
/// The selective search always gets this many nodes, so that its move is sensible.
pub(crate) const LEAST_SELECTIVE_NODES: u64 = 10_000;
/// With a score above this, being mated is not worth a long disproof.
pub(crate) const LOSING: i32 = -300;
