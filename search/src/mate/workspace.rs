//! What a search for mate needs for one turn.

use super::draws::Draws;
use super::ordering::Killers;
use super::team::Team;
use crate::job::Job;
use crate::monitor::{Monitor, Stopped};
use crate::transposition::TranspositionTable;

pub(super) struct Workspace<'w, 'a> {
    pub table: &'a TranspositionTable,
    pub team: &'a Team,
    pub draws: &'w Draws,
    pub killers: &'w mut Killers,
    pub monitor: &'w mut Monitor<'a>,
    /// The turn ends at this count of nodes. The table lets the next take up the work.
    last_node: u64,
}

impl<'w, 'a> Workspace<'w, 'a> {
    pub fn new(
        monitor: &'w mut Monitor<'a>,
        draws: &'w Draws,
        killers: &'w mut Killers,
        nodes: u64,
    ) -> Self {
        let (Job { table, team, .. }, last_node) =
            (monitor.job(), monitor.nodes().saturating_add(nodes));
        Self { table, team, draws, killers, monitor, last_node }
    }

    #[inline(always)]
    pub fn count_node(&mut self) -> Result<(), Stopped> {
        if self.monitor.nodes() >= self.last_node {
            Err(Stopped)
        } else {
            self.monitor.count_node()
        }
    }
}
