//! The flags that choose an evaluator and the file of its weights.

use std::path::PathBuf;

use trebuchet_eval::{Classical, Weights};
use trebuchet_search::{EvaluatorKind, Searcher};

#[derive(clap::Args, Clone)]
pub(super) struct EvaluatorArgs {
    /// nnue, classical or shannon
    #[arg(long, default_value_t)]
    evaluator: EvaluatorKind,
    /// Weights instead of the built-in ones: from `train` for nnue, from `tune` for classical
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

/// The chosen evaluator, with its file read and checked.
pub(super) enum ChosenEvaluator {
    BuiltIn(EvaluatorKind),
    Classical(Box<Classical>),
}

impl EvaluatorArgs {
    pub(super) fn load(&self) -> anyhow::Result<ChosenEvaluator> {
        Ok(match (self.evaluator, &self.weights) {
            (kind, None) => ChosenEvaluator::BuiltIn(kind),
            (EvaluatorKind::Classical, Some(path)) => {
                ChosenEvaluator::Classical(Box::new(Classical::with_weights(Weights::load(path)?)))
            }
            (kind, Some(_)) => anyhow::bail!("the evaluator `{kind}` takes no --weights"),
        })
    }
}

impl ChosenEvaluator {
    pub(super) fn install(&self, searcher: &mut Searcher) {
        match self {
            Self::BuiltIn(kind) => searcher.set_evaluator(*kind),
            Self::Classical(classical) => searcher.set_classical(Classical::clone(classical)),
        }
    }
}
