//! The terms that depend on pawns and kings alone, and can therefore be cached.

use trebuchet_movegen::{Bitboard, Color, Position, Role, Square, attacks};

use super::sink::Sink;
use super::terms::*;
use crate::geometry::{self, ahead, from_edge, rank_for, rearmost, remoteness};
use crate::structure;

/// Reports the skeleton of each side, and returns the passed pawns of both.
#[inline(always)]
pub(super) fn survey<S: Sink>(position: &Position, [white, black]: &mut [S; 2]) -> Bitboard {
    Skeleton::new(position, Color::White).survey(white)
        | Skeleton::new(position, Color::Black).survey(black)
}

struct Skeleton {
    us: Color,
    ours: Bitboard,
    theirs: Bitboard,
    passed: Bitboard,
    king: Square,
    enemy_king: Square,
}

impl Skeleton {
    #[inline(always)]
    fn new(position: &Position, us: Color) -> Self {
        Self {
            us,
            ours: position.pieces(us, Role::Pawn),
            theirs: position.pieces(!us, Role::Pawn),
            passed: position.passed_pawns(us),
            king: position.king(us),
            enemy_king: position.king(!us),
        }
    }

    #[inline(always)]
    fn survey(&self, sink: &mut impl Sink) -> Bitboard {
        self.placement(sink);
        self.weaknesses(sink);
        self.chains(sink);
        self.shelter(sink);
        self.candidates(sink);
        self.passed_pawns(sink)
    }

    /// The place of a pawn in a table of ranks 2 to 7.
    #[inline(always)]
    fn advance(&self, pawn: Square) -> usize {
        rank_for(self.us, pawn) - 1
    }

    /// Our pawns with no enemy pawn ahead on their file.
    #[inline(always)]
    fn unopposed(&self) -> Bitboard {
        self.ours & !ahead(!self.us, self.theirs)
    }

    #[inline(always)]
    fn placement(&self, sink: &mut impl Sink) {
        sink.add_each(MATERIAL.at(Role::Pawn.index()), self.ours);
        for pawn in self.ours {
            sink.add_once(PAWN_SQUARES.cell(self.advance(pawn), from_edge(pawn.file())));
        }
        sink.add_once(KING_SQUARES.cell(rank_for(self.us, self.king), from_edge(self.king.file())));

        let pawns = self.ours | self.theirs;
        let mut reached = attacks::king(self.king);
        let mut steps = 0;
        while pawns.any() && (reached & pawns).is_empty() {
            reached |= geometry::around(reached);
            steps += 1;
        }
        sink.add(KING_TO_PAWNS.at(0), steps);
    }

    #[inline(always)]
    fn weaknesses(&self, sink: &mut impl Sink) {
        let backward = structure::backward(self.us, self.ours, self.theirs);
        let isolated = structure::isolated(self.ours);
        sink.add_each(DOUBLED.at(0), structure::doubled(self.us, self.ours));
        sink.add_each(BACKWARD.at(0), backward);
        sink.add_each(ISOLATED.at(0), isolated);
        sink.add_each(EXPOSED.at(0), (backward | isolated) & self.unopposed());
    }

    #[inline(always)]
    fn chains(&self, sink: &mut impl Sink) {
        for pawn in self.ours & attacks::pawns(self.us, self.ours) {
            sink.add_once(CONNECTED.at(self.advance(pawn)));
        }
        for pawn in self.ours & self.ours.east() {
            sink.add_once(PHALANX.at(self.advance(pawn)));
        }
        let camp = geometry::files(2, 5) & geometry::ranks(self.us, 1, 4);
        let safe = !self.ours & !attacks::pawns(!self.us, self.theirs);
        sink.add_each(SPACE.at(0), camp & safe & ahead(!self.us, self.ours));
    }

    #[inline(always)]
    fn shelter(&self, sink: &mut impl Sink) {
        let middle = self.king.file().clamp(1, 6);
        let files = if middle < 4 {
            [middle - 1, middle, middle + 1]
        } else {
            [middle + 1, middle, middle - 1]
        };
        let front = Bitboard::rank(self.king.rank()).fill_forward(self.us);
        for (row, file) in files.into_iter().enumerate() {
            let lane = front & Bitboard::file(file);
            let shield = self.nearest(lane & self.ours);
            let storm = self.nearest(lane & self.theirs);
            let is_blocked = shield != 0 && storm == shield + 1;
            sink.add_once(SHELTER.cell(row, shield));
            sink.add_once(STORM.cell(is_blocked.into(), storm));
        }
    }

    /// One more than the ranks from the king to the nearest of `pawns`, or 0 if none is near.
    #[inline(always)]
    fn nearest(&self, pawns: Bitboard) -> usize {
        let Some(pawn) = rearmost(self.us, pawns) else { return 0 };
        let column = usize::from(pawn.rank().abs_diff(self.king.rank())) + 1;
        if column < SHELTER.columns { column } else { 0 }
    }

    /// Pawns on a half-open file with as many helpers as there are sentries.
    #[inline(always)]
    fn candidates(&self, sink: &mut impl Sink) {
        let guarded = ahead(!self.us, self.theirs).beside();
        for pawn in self.unopposed() & guarded & !structure::doubled(self.us, self.ours) {
            let sentries = ahead(self.us, pawn.bit()).beside() & self.theirs;
            let helpers = pawn.bit().fill_forward(!self.us).beside() & self.ours;
            sink.add_if(CANDIDATE.at(self.advance(pawn)), helpers.len() >= sentries.len());
        }
    }

    #[inline(always)]
    fn passed_pawns(&self, sink: &mut impl Sink) -> Bitboard {
        let passed = self.passed & !structure::doubled(self.us, self.ours);
        for pawn in passed {
            let (advance, stop) = (self.advance(pawn), pawn.forward(self.us));
            sink.add_once(PASSED.at(advance));
            sink.add(PASSED_FILE.at(0), from_edge(pawn.file()) as i32);
            sink.add(PASSED_OWN_KING.at(advance), remoteness(self.king, stop));
            sink.add(PASSED_ENEMY_KING.at(advance), remoteness(self.enemy_king, stop));
        }
        passed
    }
}
