//! The tree of one game's moves, built without recursion.

use super::tokens::append;
use super::{MAX_DEPTH, Ply, Variation};
use crate::Position;

pub(super) struct Movetext {
    current: Branch,
    /// The lines from which `current` branches, the main line first.
    parents: Vec<Branch>,
}

struct Branch {
    variation: Variation,
    before_last_move: Position,
    position: Position,
    /// After a fault the rest of a variation is passed over.
    abandoned: bool,
}

impl Branch {
    fn new(position: Position, abandoned: bool) -> Self {
        Self { variation: Variation::default(), before_last_move: position, position, abandoned }
    }
}

impl Movetext {
    pub fn new(start: Position) -> Self {
        Self { current: Branch::new(start, false), parents: Vec::new() }
    }

    pub fn in_variation(&self) -> bool {
        !self.parents.is_empty()
    }

    /// Whether a move numbered 1 cannot be this game's: the main line is past it.
    pub fn may_start_again(&self) -> bool {
        !self.in_variation() && self.current.position.fullmove_number() > 1
    }

    /// Plays a move, or a null move for `None`. After an error the line takes no more.
    pub fn play(&mut self, text: Option<&str>) -> Result<(), String> {
        let branch = &mut self.current;
        if branch.abandoned {
            return Ok(());
        }
        let position = branch.position;
        let played = match text {
            Some(text) => position
                .parse_san(text)
                .map(|mv| (Some(mv), position.play(mv)))
                .map_err(|error| error.to_string()),
            None => position
                .pass()
                .map(|next| (None, next))
                .ok_or_else(|| "a null move in check".into()),
        };
        branch.abandoned = played.is_err();
        let (mv, next) = played.map_err(|cause| {
            let side = position.side_to_move();
            format!("{side}'s move {}: {cause}", position.fullmove_number())
        })?;
        (branch.before_last_move, branch.position) = (position, next);
        branch.variation.plies.push(Ply { mv, ..Ply::default() });
        Ok(())
    }

    pub fn comment(&mut self, text: &str) {
        let Branch { variation, abandoned: false, .. } = &mut self.current else { return };
        let last = variation.plies.last_mut();
        append(last.map_or(&mut variation.comment, |ply| &mut ply.comment), text);
    }

    pub fn nag(&mut self, nag: u8) {
        if let Some(ply) =
            self.current.variation.plies.last_mut().filter(|_| !self.current.abandoned)
        {
            ply.nags.push(nag);
        }
    }

    pub fn open(&mut self) -> Result<(), String> {
        if self.parents.len() == MAX_DEPTH {
            return Err(format!("variations are nested more than {MAX_DEPTH} deep"));
        }
        if self.current.variation.plies.is_empty() && !self.current.abandoned {
            return Err("a variation comes before any move".into());
        }
        let branch = Branch::new(self.current.before_last_move, self.current.abandoned);
        self.parents.push(std::mem::replace(&mut self.current, branch));
        Ok(())
    }

    pub fn close(&mut self) -> Result<(), String> {
        let parent = self.parents.pop().ok_or("`)` closes no variation")?;
        let variation = std::mem::replace(&mut self.current, parent).variation;
        if variation.plies.is_empty() {
            self.comment(&variation.comment);
        } else if let Some(ply) = self.current.variation.plies.last_mut() {
            ply.variations.push(variation);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Variation, &'static str> {
        if self.in_variation() {
            Err("a variation is never closed")
        } else {
            Ok(self.current.variation)
        }
    }
}
