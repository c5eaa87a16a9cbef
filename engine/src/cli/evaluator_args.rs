//! The flags that choose an evaluator and the file of its weights.

use std::path::{Path, PathBuf};

use anyhow::Context;
use trebuchet_eval::{Classical, Network, Weights};
use trebuchet_search::{BuiltIn, EvaluatorKind};

#[derive(clap::Args, Clone)]
pub(super) struct EvaluatorArgs {
    /// nnue, classical or shannon
    #[arg(long, default_value_t)]
    evaluator: EvaluatorKind,
    /// Weights instead of the built-in ones: from `train` for nnue, from `tune` for classical
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl EvaluatorArgs {
    pub(super) fn load(&self) -> anyhow::Result<BuiltIn> {
        Ok(match (self.evaluator, &self.weights) {
            (kind, None) => kind.into(),
            (EvaluatorKind::Nnue, Some(path)) => BuiltIn::Nnue(
                load_network(path)
                    .context("--weights needs a network, unless --evaluator is classical")?,
            ),
            (EvaluatorKind::Classical, Some(path)) => {
                BuiltIn::Classical(Classical::with_weights(Weights::load(path)?))
            }
            (kind, Some(_)) => anyhow::bail!("the evaluator `{kind}` takes no --weights"),
        })
    }
}

pub(super) fn load_network(path: &Path) -> anyhow::Result<Network> {
    Network::load(path).with_context(|| path.display().to_string())
}
