//! The traits of a move that the policy weighs: what it takes, risks, saves and threatens.

use trebuchet_movegen::{Bitboard, Move, Piece, Role, Square, attacks};

use super::summary::BoardSummary;
use super::{Features, capped, flag};

/// How many traits each move has.
pub(super) const TRAITS: usize = 13;
/// The room for their weights.
pub(super) const TRAIT_WEIGHTS: usize = 8192;

/// A move as the policy sees it.
pub(super) struct Description {
    pub traits: [u16; TRAITS],
    /// The moving piece on its two squares, each as a number below 6 × 64.
    pub origin: usize,
    pub target: usize,
    pub is_mate: bool,
}

impl BoardSummary<'_> {
    #[inline(always)]
    pub fn describe(&self, mv: Move) -> Description {
        let (position, us) = (self.position, self.position.side_to_move());
        let (mover, from) = (position.mover(mv), mv.from());
        let to = mv.landing_square();
        let landed = mv.promotion().map_or(mover, |role| Piece::new(us, role));
        let before = self.attacks[from.index()];
        let after = attacks::of(landed, to, position.occupied() ^ from.bit());
        let (origin, target) =
            (self.perspective.input(mover, from), self.perspective.input(mover, to));
        let (their_king, replies) = (position.king(!us), self.replies_to_check(mv, after));

        let role = (mover.role().index(), 6);
        let victim = (position.victim(mv).map_or(0, |role| role.index() + 1), 6);
        let exchange = if mv.is_noisy() || replies.is_some() {
            self.exchange(mv)
        } else {
            self.risk(mv, mover.role(), before)
        };
        let (is_safe, exchange, phase) = (flag(exchange > 0), (exchange, 4), (self.phase, 3));
        let rank = (usize::from(to.relative_to(us).rank()), 8);
        let mut traits = Features::new();
        traits.add([(target, 6 * 64), phase]);
        traits.add([(origin, 6 * 64), phase]);
        traits.add([role, victim, exchange, flag(position.in_check())]);
        traits.add([role, exchange, capped(replies.unwrap_or(0), 6), phase]);
        traits.add([role, exchange, (self.danger(from), 4), flag(self.is_supported(mv, before))]);

        let fresh = after & !before;
        let (prey, is_fork) = self.prey(landed.role(), fresh & position.by_color(!us));
        traits.add([role, is_safe, (prey, 7), flag(is_fork), flag(self.worst_danger > 1)]);
        let rescue = (self.rescue(mv, fresh), 5);
        traits.add([(self.worst_danger, 7), rescue, victim, is_safe, flag(replies.is_some())]);

        let is_passer = mover.role() == Role::Pawn && !self.guarded_by_pawns.contains(to);
        let kind = mv.promotion().map_or(usize::from(is_passer), |role| role.index() + 1);
        traits.add([(if mv.is_castle() { 6 } else { kind }, 7), rank, is_safe, phase]);
        traits.add([victim, rank, phase]);

        let zone = attacks::king(their_king);
        let pressure = ((after & zone).len() + 2).saturating_sub((before & zone).len());
        let distance = capped(to.distance(their_king), 6);
        traits.add([role, capped(pressure, 5), distance, is_safe, flag(self.phase > 0)]);
        let free = !position.by_color(us) & !self.by_cheaper[mover.role().index()];
        let mobility = ((after & free).len() + 7).saturating_sub((before & free).len());
        traits.add([role, capped(mobility, 15), phase]);

        let contested = position.by_color(us) & self.theirs.all;
        let abandons = before & !after & contested & !self.ours.twice;
        let uncovers = flag(self.discoverers.contains(from));
        traits.add([
            role,
            flag(abandons.any()),
            flag((fresh & contested).any()),
            uncovers,
            exchange,
        ]);
        traits.add([role, (self.pawn_cover(to), 16), flag(self.phase > 0)]);
        Description {
            traits: traits.finish(TRAIT_WEIGHTS),
            origin,
            target,
            is_mate: replies == Some(0),
        }
    }

    /// How many answers there are, if `mv` checks. `after` is what the piece then attacks.
    #[inline(always)]
    fn replies_to_check(&self, mv: Move, after: Bitboard) -> Option<u32> {
        let may_check = after.contains(self.position.king(!self.position.side_to_move()))
            || self.discoverers.contains(mv.from())
            || mv.is_castle()
            || mv.is_en_passant();
        if !may_check {
            return None;
        }
        let next = self.position.play(mv);
        next.in_check().then(|| next.count_moves())
    }

    /// 0 loses material, 1 offers an even trade, 2 is out of reach, and 3 wins material.
    #[inline(always)]
    fn exchange(&self, mv: Move) -> usize {
        if !self.position.exchange_gains(mv, 0) {
            0
        } else if mv.is_noisy() && self.position.exchange_gains(mv, 1) {
            3
        } else {
            2 - usize::from(self.theirs.all.contains(mv.to()))
        }
    }

    /// The same for a quiet move, which the attacks at hand nearly always settle.
    #[inline(always)]
    fn risk(&self, mv: Move, role: Role, own_attacks: Bitboard) -> usize {
        let (to, is_attacked) = (mv.to(), self.theirs.all.contains(mv.to()));
        let is_supported = self.is_supported(mv, own_attacks);
        let is_lost = self.by_cheaper[role.index()].contains(to) | is_attacked & !is_supported;
        // A slider that attacks the piece may also see the square behind it.
        let may_stay_in_line = self.endangered.contains(mv.from());
        if !is_lost & (may_stay_in_line | self.theirs.twice.contains(to)) {
            return self.exchange(mv);
        }
        usize::from(!is_lost) * (2 - usize::from(is_attacked))
    }

    /// 0 if the piece is not attacked, 1 if it is well defended, 2 if outnumbered, 3 if it is lost.
    #[inline(always)]
    fn danger(&self, square: Square) -> usize {
        if self.endangered.contains(square) {
            return 3;
        }
        let is_outnumbered = (self.theirs.twice & !self.ours.twice).contains(square);
        usize::from(self.theirs.all.contains(square)) + usize::from(is_outnumbered)
    }

    /// Whether another piece covers the square on which the piece lands.
    #[inline(always)]
    fn is_supported(&self, mv: Move, own_attacks: Bitboard) -> bool {
        (self.ours.twice | self.ours.all & !own_attacks).contains(mv.to())
    }

    /// Of the pieces that `attacker` now attacks: 0 if there is none, 1 if none can be won, or else
    /// 2 for a pawn up to 6 for the queen. And whether more than one must move.
    #[inline(always)]
    fn prey(&self, attacker: Role, attacked: Bitboard) -> (usize, bool) {
        if attacked.is_empty() {
            return (0, false);
        }
        let (mut dearest, mut all) = (1, attacked & self.position.by_role(Role::King));
        for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            let is_dearer = attacker != Role::King && role.value() > attacker.value();
            let exposed = if is_dearer { Bitboard::FULL } else { !self.theirs.all };
            let pieces = attacked & self.position.by_role(role) & exposed;
            dearest = if pieces.any() { role.index() + 2 } else { dearest };
            all |= pieces;
        }
        (dearest, all.has_many())
    }

    /// What a move does for the endangered pieces: 0 nothing, 1 defends one, 2 moves a lesser one,
    /// 3 moves the dearest, 4 takes an attacker.
    #[inline(always)]
    fn rescue(&self, mv: Move, fresh: Bitboard) -> usize {
        if mv.is_capture() && (self.attacks[mv.to().index()] & self.endangered).any() {
            4
        } else if self.endangered.contains(mv.from()) {
            2 + usize::from(self.position.mover(mv).role().index() + 1 == self.worst_danger)
        } else {
            usize::from((fresh & self.endangered).any())
        }
    }

    /// Four bits: each side's pawns on the square's file, ours guarding it, and theirs able to.
    #[inline(always)]
    fn pawn_cover(&self, square: Square) -> usize {
        let (us, file) = (self.position.side_to_move(), Bitboard::file(square.file()));
        let pawns = |side| self.position.pieces(side, Role::Pawn);
        let chasers = attacks::pawn(us, square).forward(us) & pawns(!us);
        usize::from((pawns(us) & file).any())
            | usize::from((pawns(!us) & file).any()) << 1
            | usize::from(self.ours.of(Role::Pawn).contains(square)) << 2
            | usize::from(chasers.any()) << 3
    }
}
