//! The evaluators for which the search is compiled in this crate.

use trebuchet_eval::{Classical, Evaluator, Explanation, Network, Nnue, Shannon};
use trebuchet_movegen::Position;

use crate::EvaluatorKind;
use crate::threads::{ThreadPool, Threads};

/// A built-in evaluator with its weights.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum BuiltIn {
    /// The neural evaluator with this network.
    Nnue(Network),
    /// The classical evaluator.
    Classical(Classical),
    /// Shannon's formula.
    Shannon,
}

impl From<EvaluatorKind> for BuiltIn {
    /// With the weights that ship.
    fn from(kind: EvaluatorKind) -> Self {
        match kind {
            EvaluatorKind::Nnue => Self::Nnue(Network::built_in()),
            EvaluatorKind::Classical => Self::Classical(Classical::default()),
            EvaluatorKind::Shannon => Self::Shannon,
        }
    }
}

impl BuiltIn {
    /// How it arrives at its score.
    pub fn explain(&self, position: &Position) -> Explanation {
        match self {
            Self::Nnue(network) => Nnue::new(network.clone()).explain(position),
            Self::Classical(classical) => classical.explain(position),
            Self::Shannon => Shannon.explain(position),
        }
    }

    pub(crate) fn into_threads(self) -> Box<dyn Threads> {
        match self {
            Self::Nnue(network) => Box::new(ThreadPool::new(Nnue::new(network))),
            Self::Classical(classical) => Box::new(ThreadPool::new(Formula(Some(classical)))),
            Self::Shannon => Box::new(ThreadPool::new(Formula(None))),
        }
    }
}

/// The classical evaluator, or else Shannon's. They share one compiled copy of the search, which
/// takes a third off the build for the price of a branch that is always predicted.
#[derive(Clone)]
struct Formula(Option<Classical>);

impl Evaluator for Formula {
    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        match &mut self.0 {
            Some(classical) => classical.evaluate(position),
            None => Shannon.evaluate(position),
        }
    }
}
