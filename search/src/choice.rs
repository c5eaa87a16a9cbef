//! The searches and built-in evaluators that a user can name.

use std::fmt;
use std::str::FromStr;

/// A name that is none of the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{found}` is not one of {choices}")]
pub struct UnknownName {
    found: String,
    choices: String,
}

macro_rules! choice {
    ($(#[$doc:meta])* $type:ident { $($(#[$meta:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$meta])* $variant,)*
        }

        impl $type {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in options and flags.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl FromStr for $type {
            type Err = UnknownName;

            fn from_str(text: &str) -> Result<Self, UnknownName> {
                let named = Self::ALL.iter().find(|choice| choice.name().eq_ignore_ascii_case(text));
                let unknown = || UnknownName { found: text.into(), choices: [$($name),*].join(", ") };
                named.copied().ok_or_else(unknown)
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

choice! {
    /// A way to search.
    Algorithm {
        /// Selective alpha-beta, the strongest in play.
        #[default]
        AlphaBeta = "alphabeta",
        /// Alpha-beta that also follows forcing sacrifices, mating nets and zugzwang.
        Study = "study",
        /// Tree search guided by a learned policy.
        Mcts = "mcts",
    }
}

choice! {
    /// A built-in evaluator. The default is the strongest.
    EvaluatorKind {
        /// The neural network.
        #[default]
        Nnue = "nnue",
        /// Shannon's formula completed, with weights learnt from self-play.
        Classical = "classical",
        /// Shannon's formula of 1950.
        Shannon = "shannon",
    }
}
