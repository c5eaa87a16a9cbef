//! Which strategy answers a request.

use std::sync::Arc;

use trebuchet_eval::Evaluator;

use crate::Algorithm;
use crate::alphabeta::AlphaBeta;
use crate::fortress::RootProver;
use crate::hash_memory::HashMemory;
use crate::job::Job;
use crate::mate::MateSearch;
use crate::mcts::Mcts;
use crate::strategy::Strategy;
use crate::study::StudySearch;

pub(crate) fn choose<E: Evaluator>(job: &mut Job, hash: &HashMemory) -> Arc<dyn Strategy<E>> {
    if job.request.closed_set {
        return Arc::new(RootProver { bytes: hash.graph_bytes() });
    }
    let mate = job.request.limits.mate;
    let selective: Arc<dyn Strategy<E>> = match (job.request.algorithm, &hash.tree) {
        (Algorithm::Study, _) => Arc::new(StudySearch::new(hash.graph_bytes())),
        (Algorithm::Mcts, Some(tree)) if mate.is_none() => Arc::new(Mcts::new(job, tree)),
        // The mate prover takes its turns between alpha-beta's iterations, not the tree search's.
        (Algorithm::AlphaBeta | Algorithm::Mcts, _) => Arc::new(AlphaBeta),
    };
    match mate {
        Some(moves) => Arc::new(MateSearch { moves, selective }),
        None => selective,
    }
}
