//! The finder at the root: a larger budget until there is a mate, and then the same for a mate that
//! is one move shorter. The table keeps every part of the proof that is short enough, so the work
//! goes into the longest lines.

use trebuchet_movegen::{Move, Position};

use super::costs::Experience;
use super::draws::Draws;
use super::finder::{Finder, Reach};
use super::ordering::Killers;
use super::workspace::Workspace;
use crate::monitor::{Monitor, Stopped};
use crate::solver::*;
use crate::transposition::MateEntry;
use crate::{Line, Request, Score};

pub(crate) struct Shortening<'a> {
    request: &'a Request,
    pub(super) draws: Draws,
    killers: Killers,
    experience: Experience,
    reach: Reach,
    /// What the budget last grew by, and the nodes by then.
    growth: (i32, u64),
    /// The moves and the key of a mate that has no line yet.
    found: Option<(u32, Move)>,
    /// The shortest so far.
    pub mate: Option<Line>,
    pub nodes: u64,
    /// How many positions had a mate in one.
    pub mates_seen: u64,
}

impl<'a> Shortening<'a> {
    pub fn new(request: &'a Request) -> Self {
        // The fifty-move rule cannot forestall a mate so short, so the table can ignore the clock.
        let plies = Position::FIFTY_MOVES.saturating_sub(request.game.position().halfmove_clock());
        Self {
            request,
            draws: Draws::new(&request.game),
            killers: Killers::new(),
            experience: Experience::new(),
            reach: Reach::new(u32::from(plies).div_ceil(2), BUDGET_STEP),
            growth: (BUDGET_STEP, 0),
            found: None,
            mate: None,
            nodes: 0,
            mates_seen: 0,
        }
    }

    /// From now on, only a mate within `moves` is of interest.
    pub fn limit_to(&mut self, moves: u32) {
        if moves < self.reach.moves {
            let budget = (self.reach.budget - SHORTENING_SETBACK).max(BUDGET_STEP);
            (self.reach, self.found) = (Reach::new(moves, budget), None);
        }
    }

    /// The same for a mate that is quicker than `score`, if that is one.
    pub fn improve_on(&mut self, score: Score) {
        let moves = score.mate_in().map_or(u32::MAX, |moves| moves.max(1).unsigned_abs() - 1);
        self.limit_to(moves);
    }

    /// Works until it has used `total` nodes in all. True if it stops early, with a new mate.
    pub fn advance(&mut self, monitor: &mut Monitor<'_>, total: u64) -> bool {
        let (start, spent) = (monitor.nodes(), self.nodes);
        let work =
            Workspace::new(monitor, &self.draws, &mut self.killers, total.saturating_sub(spent));
        let mut finder = Finder {
            work,
            experience: &mut self.experience,
            mates_seen: &mut self.mates_seen,
            path: Vec::new(),
        };
        let mut find = || {
            while self.reach.moves > 0 && self.reach.budget <= MateEntry::MOST_BUDGET {
                if self.found.is_none() {
                    self.found = finder.search(self.request, self.reach)?;
                }
                if let Some((moves, key)) = self.found {
                    return finder.line(self.request.game.position(), key, moves);
                }
                // A narrow tree must not be walked again and again.
                let ((step, before), nodes) =
                    (self.growth, spent + finder.work.monitor.nodes() - start);
                let is_narrow = nodes - before <= before / 2 && before > LEAST_NARROW_NODES;
                self.growth = (
                    if is_narrow { (step + step / 2).min(MOST_BUDGET_STEP) } else { BUDGET_STEP },
                    nodes,
                );
                self.reach.budget += self.growth.0;
            }
            Err(Stopped)
        };
        let line = find();
        self.nodes += monitor.nodes() - start;
        let Ok(line) = line else { return false };
        let score = Score::mating_in(line.len());
        self.mate = Some(Line::new(&self.request.game, score, &line));
        self.improve_on(score);
        true
    }
}
