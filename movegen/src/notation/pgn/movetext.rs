//! The tree of one game's moves, built from its tokens without recursion.

use std::ops::Range;

use super::fault::{Fault, Located};
use super::source::Place;
use super::tokens::{Lexeme, Token, append};
use super::{MAX_DEPTH, Ply, Variation};
use crate::notation::{MoveError, san};
use crate::{Color, Position};

pub(super) struct Movetext {
    current: Branch,
    /// The lines from which `current` branches, the main line first.
    parents: Vec<Branch>,
    /// Whether the game is set up, as a problem is. There `S` is the knight.
    is_set_up: bool,
    /// Whether a `)` is known to be missing, so that the move numbers must show where.
    closes_by_number: bool,
    /// How far the written move numbers are ahead of the position's.
    pub number_offset: Option<i64>,
    /// Whether a comment since the last move number of the main line has held a `{`.
    after_nested_brace: bool,
    /// Whether the result has come.
    is_over: bool,
    pub places: Vec<Place>,
    pub warnings: Vec<Located>,
}

struct Branch {
    variation: Variation,
    before_last_move: Position,
    position: Position,
    /// After a fault the rest of a variation is passed over.
    abandoned: bool,
    /// The line of its `(`.
    line: u64,
    /// The glyphs of the next move, once its number or one of them has come.
    ahead: Option<Vec<u8>>,
    /// The place of the last move, and how far its annotations have come while they are in order.
    place: Option<(usize, Stage)>,
}

/// The order of a move's annotations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Glyphs,
    Comments,
    Variations,
}

impl Branch {
    fn new(position: Position, abandoned: bool, line: u64) -> Self {
        let variation = Variation::default();
        Self {
            variation,
            before_last_move: position,
            position,
            abandoned,
            line,
            ahead: Some(Vec::new()),
            place: None,
        }
    }

    /// The number and the side of the next move.
    fn turn(&self) -> (i64, usize) {
        (self.position.fullmove_number().into(), self.position.side_to_move().index())
    }
}

impl Movetext {
    pub fn new(start: Position, is_set_up: bool, comment: &str, closes_by_number: bool) -> Self {
        let mut moves = Self {
            current: Branch::new(start, false, 0),
            parents: Vec::new(),
            is_set_up,
            closes_by_number,
            number_offset: None,
            after_nested_brace: false,
            is_over: false,
            places: Vec::new(),
            warnings: Vec::new(),
        };
        moves.comment(comment);
        moves
    }

    fn in_variation(&self) -> bool {
        !self.parents.is_empty()
    }

    /// Whether a move of White's would come without the number that the others have.
    pub fn lacks_a_number(&self) -> bool {
        let is_whites = self.current.position.side_to_move() == Color::White;
        is_whites && self.number_offset.is_some() && self.current.ahead.is_none()
    }

    /// Whether the number of the next move has come.
    pub fn has_a_number(&self) -> bool {
        self.number_offset.is_some() && self.current.ahead.is_some()
    }

    /// An error makes the game unusable. A fault that spares the main line is only a warning.
    pub fn add(&mut self, &Lexeme { line, ref span, ref token }: &Lexeme) -> Result<(), Fault> {
        match token {
            Token::Move(text, glyphs) => self.play(line, span, Some(text), glyphs)?,
            Token::NullMove => self.play(line, span, None, &[])?,
            Token::Number(number, side) => self.number(*number, *side)?,
            Token::Prefix(glyphs) => self.current.ahead.get_or_insert_default().extend(glyphs),
            Token::Glyphs(glyphs) => self.annotate(span, glyphs),
            Token::Comment(text) => {
                self.after_nested_brace |= text.contains('{');
                self.pass(Stage::Comments, span);
                self.comment(text);
            }
            Token::UnclosedComment(text) if text.split_whitespace().any(san::looks_like_a_move) => {
                return Err(Fault::UnclosedComment);
            }
            Token::UnclosedComment(text) => {
                self.warnings.push((line, Fault::UnclosedComment));
                self.comment(text);
            }
            Token::Open => self.open(line)?,
            Token::Close if self.in_variation() => {
                self.close();
                self.pass(Stage::Variations, span);
            }
            Token::Close => self.warnings.push((line, Fault::StrayBracket)),
            Token::BadTag(text) => return Err(Fault::BadTag(text.clone())),
            Token::Result(_) => (self.is_over, self.current.place) = (!self.in_variation(), None),
            Token::Tag(..) => {}
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Variation {
        while self.in_variation() {
            self.close_unclosed(Fault::OpenToTheEnd);
        }
        std::mem::take(&mut self.current.variation)
    }

    /// Plays a move, or a null move for `None`. After a fault the line takes no more.
    fn play(
        &mut self,
        line: u64,
        span: &Range<usize>,
        text: Option<&str>,
        glyphs: &[u8],
    ) -> Result<(), Fault> {
        let branch = &mut self.current;
        if branch.abandoned {
            return Ok(());
        }
        let position = branch.position;
        let (side, number) = (position.side_to_move(), position.fullmove_number());
        let bad = |cause| Fault::BadMove { side, number, cause };
        let played = match text {
            // In a game it may as well be the Czech bishop.
            Some(text) if text.contains('S') && !self.is_set_up && san::looks_like_a_move(text) => {
                Err(bad(MoveError::ForeignLetter(text.into())))
            }
            Some(text) => {
                position.parse_san(text).map(|mv| (Some(mv), position.play(mv))).map_err(bad)
            }
            None => position
                .pass()
                .map(|next| (None, next))
                .ok_or(Fault::NullMoveInCheck { side, number }),
        };
        match played {
            Ok((mv, next)) => {
                (branch.before_last_move, branch.position) = (position, next);
                let nags = [&branch.ahead.take().unwrap_or_default(), glyphs].concat();
                branch.variation.plies.push(Ply { mv, nags, ..Ply::default() });
                branch.place = Some((self.places.len(), Stage::Glyphs));
                self.places.push(Place { glyphs_end: span.end, last_token: span.clone() });
            }
            Err(fault) if self.parents.is_empty() => return Err(fault),
            Err(fault) => {
                (branch.abandoned, branch.place) = (true, None);
                self.warnings.push((line, Fault::InVariation(fault.into())));
            }
        }
        Ok(())
    }

    fn number(&mut self, number: u32, side: Color) -> Result<(), Fault> {
        let expected = self.current.turn();
        let offset = *self.number_offset.get_or_insert(i64::from(number) - expected.0);
        let turn = (i64::from(number) - offset, side.index());
        if !self.in_variation() {
            // Such a comment has run on to the end of the next one.
            if std::mem::take(&mut self.after_nested_brace) && turn.0 > expected.0 {
                return Err(Fault::CommentRunsOn(number));
            }
        } else if self.closes_by_number
            && turn != expected
            && let Some(depth) = self.parents.iter().rposition(|parent| parent.turn() == turn)
        {
            while self.parents.len() > depth {
                self.close_unclosed(Fault::OpenToMove(number));
            }
        }
        self.current.ahead.get_or_insert_default();
        Ok(())
    }

    /// Moves the room beside the last move past one of its annotations.
    fn pass(&mut self, kind: Stage, span: &Range<usize>) {
        let Branch { place, ahead, .. } = &mut self.current;
        place.take_if(|(_, stage)| ahead.is_some() || *stage == Stage::Variations && kind < *stage);
        let Some((index, stage)) = place else { return };
        *stage = kind.max(*stage);
        if *stage == Stage::Glyphs {
            self.places[*index].glyphs_end = span.end;
        }
        self.places[*index].last_token = span.clone();
    }

    fn comment(&mut self, text: &str) {
        let Branch { variation, abandoned: false, .. } = &mut self.current else { return };
        let comment = match variation.plies.last_mut() {
            _ if self.is_over => &mut variation.closing_comment,
            None => &mut variation.comment,
            Some(Ply { variations, comment, .. }) => {
                variations.last_mut().map_or(comment, |last| &mut last.closing_comment)
            }
        };
        append(comment, text);
    }

    fn annotate(&mut self, span: &Range<usize>, glyphs: &[u8]) {
        self.pass(Stage::Glyphs, span);
        let Branch { variation, ahead, abandoned: false, .. } = &mut self.current else { return };
        let nags = ahead.as_mut().or(variation.plies.last_mut().map(|ply| &mut ply.nags));
        nags.into_iter().for_each(|nags| nags.extend(glyphs));
    }

    fn open(&mut self, line: u64) -> Result<(), Fault> {
        if self.parents.len() == MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        let Branch { variation, before_last_move, abandoned, .. } = &self.current;
        let is_misplaced = variation.plies.is_empty() && !abandoned;
        if is_misplaced {
            self.warnings.push((line, Fault::EarlyVariation));
        }
        let branch = Branch::new(*before_last_move, *abandoned || is_misplaced, line);
        self.parents.push(std::mem::replace(&mut self.current, branch));
        Ok(())
    }

    fn close(&mut self) {
        let Some(parent) = self.parents.pop() else { return };
        let variation = std::mem::replace(&mut self.current, parent).variation;
        if variation.plies.is_empty() {
            self.comment(&variation.comment);
        } else if let Some(ply) = self.current.variation.plies.last_mut() {
            ply.variations.push(variation);
        }
    }

    fn close_unclosed(&mut self, fault: Fault) {
        self.warnings.push((self.current.line, fault));
        self.close();
        self.current.place = None;
    }
}
