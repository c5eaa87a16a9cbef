//! Depth-first proof-number search (df-pn) for a mate of any length, and then for a shorter one.
//!
//! It always works on the position that would bring the proof nearest, whatever the depth and the
//! material. That suits composed mates, in which the defender has few moves.

use std::collections::HashMap;

use trebuchet_movegen::{Move, Position};

use super::budget;
use crate::alphabeta::{Probe, SideSearch, Turn};
use crate::kept_proof::KeptProof;
use crate::mate::draws::{Draws, Side};
use crate::mate::last_move::{flights, mate_in_one};
use crate::monitor::{Monitor, Stopped};
use crate::solver::*;
use crate::{Line, Request, Score};

const NEVER: u32 = 1 << 30;

/// Estimates of the work that it would take to prove a mate, and to disprove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Open { proof: u32, disproof: u32 },
    Mate { plies: u8 },
}

const ESCAPE: Status = Status::Open { proof: NEVER, disproof: 0 };

impl Status {
    /// The work for `side` to succeed, and for its opponent to.
    fn work(self, side: Side) -> [u32; 2] {
        let (proof, disproof) = match self {
            Self::Open { proof, disproof } => (proof, disproof),
            Self::Mate { .. } => (0, NEVER),
        };
        if side == Side::Attacker { [proof, disproof] } else { [disproof, proof] }
    }

    fn plies(self) -> Option<u8> {
        if let Self::Mate { plies } = self { Some(plies) } else { None }
    }

    /// One good move is enough for `mover`, while its opponent must answer them all.
    fn of_choice(mover: Side, options: &[(Move, Self)]) -> Self {
        let works = options.iter().map(|(_, status)| status.work(mover));
        let own = works.clone().map(|[own, _]| own).min().unwrap_or(NEVER);
        let others = works.map(|[_, other]| u64::from(other)).sum::<u64>();
        let others = if own == 0 { NEVER } else { others.min((NEVER - 1).into()) as u32 };
        let mates = options.iter().filter_map(|(_, status)| status.plies());
        let mate = |plies: Option<u8>| {
            plies.map_or(ESCAPE, |plies| Self::Mate { plies: plies.saturating_add(1) })
        };
        match mover {
            Side::Attacker if own == 0 => mate(mates.min()),
            Side::Defender if others == 0 => mate(mates.max()),
            Side::Attacker => Self::Open { proof: own, disproof: others },
            Side::Defender => Self::Open { proof: others, disproof: own },
        }
    }
}

pub(super) struct DfPn<'a> {
    request: &'a Request,
    draws: Draws,
    known: HashMap<u64, Status>,
    kept: &'a mut KeptProof,
    /// The shortest so far.
    mate: Option<Line>,
    /// The keys from the root to the position at hand.
    path: Vec<u64>,
    /// The most plies that a mate may take.
    longest: usize,
    /// The nodes spent so far.
    nodes: u64,
    last_node: u64,
}

impl SideSearch for DfPn<'_> {
    fn take_turn(&mut self, probe: &mut dyn Probe<'_>, turn: &Turn) -> Result<bool, Stopped> {
        let (root, score, job) = (self.request.game.position(), turn.report.score(), probe.job());
        let is_kept = matches!(self.known.get(&root.key()), Some(Status::Mate { .. }));
        if score.is_decisive() && !is_kept && self.mate.as_ref().is_none_or(|it| it.score < score) {
            return Ok(false);
        }
        let least = (job.params.study_dfpn_nodes_per_ply * turn.report.depth) as u64;
        let (total, start) =
            (least + budget(job, turn, job.params.study_dfpn_share), probe.nodes());
        self.last_node = start + total.saturating_sub(self.nodes);
        let plies = self.explore(probe.monitor(), root, Side::Attacker, [NEVER; 2])?.plies();
        self.nodes += probe.nodes() - start;
        let Some(plies) = plies else { return Ok(false) };
        let line = self.line(plies);
        self.longest = usize::from(plies) - 1;
        let mates = self.known.drain().filter_map(|(key, status)| Some((key, status.plies()?)));
        *self.kept = KeptProof { attacker: Some(root.side_to_move()), mates: mates.collect() };
        Ok(line.map(|line| self.mate = Some(line)).is_some())
    }

    fn proved_lines(&self) -> &[Line] {
        self.mate.as_slice()
    }
}

impl<'a> DfPn<'a> {
    pub fn new(request: &'a Request, kept: &'a mut KeptProof) -> Self {
        let (root, draws) = (request.game.position(), Draws::new(&request.game));
        let still_holds = kept.attacker == Some(root.side_to_move())
            && kept.mates.contains_key(&root.key())
            && !draws.stood_twice.iter().any(|key| kept.mates.contains_key(key));
        let longest = LONGEST_MATE.saturating_sub(request.game.position().halfmove_clock().into());
        let mates = kept.mates.iter().map(|(&key, &plies)| (key, Status::Mate { plies }));
        Self {
            request,
            draws,
            known: if still_holds { mates.collect() } else { HashMap::new() },
            kept,
            mate: None,
            path: Vec::new(),
            longest,
            nodes: 0,
            last_node: 0,
        }
    }

    /// Works below `position` until either side's work reaches its limit, the mover's first.
    fn explore(
        &mut self,
        monitor: &mut Monitor,
        position: &Position,
        mover: Side,
        limits: [u32; 2],
    ) -> Result<Status, Stopped> {
        // A proof that came by another path must keep its length, on which longer ones rest.
        if let Some(&mate @ Status::Mate { .. }) = self.known.get(&position.key()) {
            return Ok(self.if_in_time(mate));
        }
        self.path.push(position.key());
        let mut options = Vec::new();
        for mv in position.legal_moves() {
            if self.path.len() > 1 || self.request.allows(mv) {
                monitor.count_node()?;
                options.push((mv, self.status(&position.play(mv), !mover)));
            }
        }
        loop {
            let status = Status::of_choice(mover, &options);
            let [own, others] = status.work(mover);
            let is_spent = monitor.nodes() >= self.last_node || self.known.len() >= MOST_POSITIONS;
            if own >= limits[0] || others >= limits[1] || is_spent {
                self.known.insert(position.key(), status);
                self.path.pop();
                return Ok(status);
            }
            options.sort_by_key(|(_, status)| status.work(mover)[0]);
            let rival = options.get(1).map_or(NEVER, |(_, status)| status.work(mover)[0]);
            let (mv, best) = &mut options[0];
            // Staying a little after the rival has drawn level saves much going to and fro.
            let own_limit = limits[0].min(rival + rival / 2 + 1);
            let other_limit = limits[1] - others + best.work(mover)[1];
            *best = self.explore(monitor, &position.play(*mv), !mover, [other_limit, own_limit])?;
        }
    }

    fn status(&self, position: &Position, mover: Side) -> Status {
        self.if_in_time(match self.known.get(&position.key()) {
            Some(&mate @ Status::Mate { .. }) => mate,
            _ if self.path.contains(&position.key()) => ESCAPE,
            Some(&open) => open,
            None => self.initial_status(position, mover),
        })
    }

    /// The status of a position at the end of the path, where a mate may come too late.
    fn if_in_time(&self, status: Status) -> Status {
        let plies = self.path.len() + status.plies().map_or(1, usize::from);
        if plies <= self.longest { status } else { ESCAPE }
    }

    fn initial_status(&self, position: &Position, mover: Side) -> Status {
        let moves = position.count_moves();
        if moves == 0 && position.in_check() && mover == Side::Defender {
            return Status::Mate { plies: 0 };
        }
        let attacker = if mover == Side::Attacker {
            position.side_to_move()
        } else {
            !position.side_to_move()
        };
        if moves == 0 || self.draws.include(position) || !position.by_color(attacker).has_many() {
            return ESCAPE;
        }
        let room = 1 + flights(position, !attacker).len();
        match mover {
            Side::Attacker if mate_in_one(position).is_some() => Status::Mate { plies: 1 },
            Side::Attacker => Status::Open { proof: room, disproof: moves },
            Side::Defender => {
                let is_threatened = position.pass().as_ref().and_then(mate_in_one).is_some();
                let defences = if is_threatened { 1 + moves / REPLIES_A_PARRY } else { moves };
                Status::Open { proof: room * defences, disproof: 1 }
            }
        }
    }

    /// The quickest attacks and the longest defences that the proof knows.
    fn line(&self, plies: u8) -> Option<Line> {
        let (mut position, mut mover) = (*self.request.game.position(), Side::Attacker);
        let mut moves = Vec::new();
        for left in (0..plies).rev() {
            let mv = position.legal_moves().into_iter().find(|&mv| {
                (!moves.is_empty() || self.request.allows(mv))
                    && self.status(&position.play(mv), !mover).plies() == Some(left)
            })?;
            moves.push(mv);
            (position, mover) = (position.play(mv), !mover);
        }
        Some(Line::new(&self.request.game, Score::mating_in(plies.into()), &moves))
    }
}
