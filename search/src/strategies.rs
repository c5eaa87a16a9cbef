//! Which strategy answers a request.

use std::sync::Arc;

use trebuchet_eval::Evaluator;

use crate::alphabeta::Search;
use crate::fortress::RootProver;
use crate::hash_memory::HashMemory;
use crate::job::Job;
use crate::mate::MateSearch;
use crate::mcts::Mcts;
use crate::strategy::{Strategy, Thread};
use crate::study::StudySearch;
use crate::{Algorithm, Report};

pub(crate) fn choose<E: Evaluator>(job: &mut Job, hash: &HashMemory) -> Arc<dyn Strategy<E>> {
    match (job.request.algorithm, &hash.tree) {
        _ if job.request.closed_set => Arc::new(RootProver { bytes: hash.graph_bytes() }),
        (Algorithm::Study, _) => Arc::new(AlphaBeta(Some(StudySearch::new(hash.graph_bytes())))),
        // The mate prover takes its turns between alpha-beta's iterations, not the tree search's.
        (Algorithm::Mcts, Some(tree)) if job.request.limits.mate.is_none() => {
            Arc::new(Mcts::new(job, tree))
        }
        (Algorithm::AlphaBeta | Algorithm::Mcts, _) => Arc::new(AlphaBeta(None)),
    }
}

/// Alpha-beta, with the side searches that a study or a limit on mate calls for.
struct AlphaBeta(Option<StudySearch>);

impl<E: Evaluator> Strategy<E> for AlphaBeta {
    fn search(&self, Thread { job, index, listener, data }: Thread<'_, E>) -> Report {
        let (params, mut sides) = match &self.0 {
            Some(study) => (job.params.for_studies(), study.side_searches(job, index)),
            None => (job.params, Vec::new()),
        };
        if let Some(moves) = job.request.limits.mate {
            sides.insert(0, Box::new(MateSearch::new(&job.request, moves)));
        }
        Search::new(Thread { job, index, listener, data }, params).deepen(&mut sides)
    }
}
