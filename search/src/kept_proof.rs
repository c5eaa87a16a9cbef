//! What df-pn keeps of its last proof, so that a mate is not lost from one move of a game to the
//! next.

use std::collections::HashMap;

use trebuchet_movegen::Color;

#[derive(Default)]
pub(crate) struct KeptProof {
    pub attacker: Option<Color>,
    /// The plies to mate, by the position's key.
    pub mates: HashMap<u64, u8>,
}
