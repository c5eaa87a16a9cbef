//! Draws by closed sets: fortresses, locked boards and perpetual checks.
//!
//! Such a draw is a cycle, so no search of a tree reaches its end. But its graph is often small.
//! `graph` solves one for a `plan` of the defender's, and `search` chooses where to try.

mod attempts;
mod candidates;
mod exits;
mod graph;
mod plan;
mod search;
mod size;

use trebuchet_eval::Evaluator;

use crate::alphabeta::{Probe, Search};
use crate::monitor::Stopped;
use crate::solver::*;
use crate::strategy::{Strategy, Thread};
use crate::{Event, Report};
use exits::Exits;
use graph::{Graph, Outcome};
use plan::Plan;
pub(crate) use search::FortressSearch;

/// Looks only for a closed set around the root, in which the side to move is the attacker.
pub(crate) struct RootProver {
    pub bytes: usize,
}

impl<E: Evaluator> Strategy<E> for RootProver {
    fn search(&self, thread: Thread<'_, E>) -> Report {
        let (params, is_main) = (thread.job.params.for_studies(), thread.index == 0);
        if is_main {
            // Whatever was found before a limit has been reported.
            let _ = self.prove(&mut Search::new(thread, params));
        }
        Report::default()
    }
}

impl RootProver {
    /// Tries the plans in turn with ever more nodes. It reports the first set that closes, and
    /// then the first that closes with proved exits.
    fn prove(&self, search: &mut dyn Probe<'_>) -> Result<(), Stopped> {
        let (root, mut nodes, mut is_found) =
            (*search.job().request.game.position(), FIRST_SET_NODES, false);
        let mut plans = Plan::all(&root);
        plans.retain(|plan| !plan.has_hole(&root));
        while !plans.is_empty() {
            for plan in std::mem::take(&mut plans) {
                let mut graph = Graph::new(root, plan, self.bytes, search.nodes() + nodes);
                let mut outcome = Outcome::Closed;
                if !is_found {
                    outcome = graph.close_and_confirm(search, false)?;
                    is_found = outcome == Outcome::Closed;
                    if is_found {
                        search.monitor().emit(Event::ClosedSet(graph.summary()));
                    }
                }
                if outcome == Outcome::Closed {
                    outcome = graph.close(search, Exits::Proved)?;
                }
                match outcome {
                    Outcome::Closed => {
                        search.monitor().emit(Event::ClosedSet(graph.summary()));
                        return Ok(());
                    }
                    Outcome::OutOfNodes => plans.push(plan),
                    Outcome::Failed => {}
                }
            }
            nodes *= u64::from(GROWTH);
        }
        Ok(())
    }
}
