//! Every option in one table: its name, its values and what it does.

use std::time::Duration;

use trebuchet_search::{Algorithm, EvaluatorKind, ParamError, Params, Searcher, Tablebases};

use super::Engine;
use super::skill::Handicap;

/// 32 TB, in megabytes: beyond any machine, and within the 32 bits that some clients read.
const MAX_HASH: usize = 1 << 25;
const MAX_LINES: usize = 256;
const MAX_OVERHEAD_MS: usize = 10_000;
const MAX_PROBE_DEPTH: usize = 100;
const MAX_SEED: usize = i32::MAX as usize;
/// How UCI writes a string that is not there.
pub(crate) const EMPTY: &str = "<empty>";

pub(crate) enum Kind {
    Button(fn(&mut Engine)),
    Path(fn(&mut Engine, &str)),
    Check { default: bool, set: fn(&mut Engine, bool) },
    Spin { default: usize, min: usize, max: usize, set: fn(&mut Engine, usize) },
    Combo { default: &'static str, choices: Vec<&'static str>, set: fn(&mut Engine, usize) },
}

/// Each option's name and kind.
pub(crate) fn declarations() -> Vec<(&'static str, Kind)> {
    let check = |default, set| Kind::Check { default, set };
    let spin = |default, min, max, set| Kind::Spin { default, min, max, set };
    let evaluators = Kind::Combo {
        default: EvaluatorKind::default().name(),
        choices: EvaluatorKind::ALL.iter().map(|kind| kind.name()).collect(),
        set: |engine, index| engine.set_evaluator(EvaluatorKind::ALL[index]),
    };
    let searches = Kind::Combo {
        default: Algorithm::default().name(),
        choices: Algorithm::ALL.iter().map(|algorithm| algorithm.name()).collect(),
        set: |engine, index| engine.set_algorithm(Algorithm::ALL[index]),
    };
    let overhead =
        spin(Engine::DEFAULT_OVERHEAD.as_millis() as usize, 0, MAX_OVERHEAD_MS, |engine, ms| {
            engine.overhead = Duration::from_millis(ms as u64);
        });
    let max_pieces = Tablebases::MAX_MEN as usize;
    let probe_limit = spin(max_pieces, 0, max_pieces, |engine, pieces| {
        engine.set_probing(pieces as u32, |tables| &mut tables.probe_limit);
    });
    let probe_depth = spin(1, 1, MAX_PROBE_DEPTH, |engine, depth| {
        engine.set_probing(depth as i32, |tables| &mut tables.probe_depth);
    });
    let fifty_move_rule =
        check(true, |engine, on| engine.set_probing(on, |tables| &mut tables.fifty_move_rule));
    let elo =
        spin(Handicap::DEFAULT_ELO, Handicap::LOWEST_ELO, Handicap::HIGHEST_ELO, |engine, elo| {
            engine.elo = elo
        });
    vec![
        ("Hash", spin(Searcher::DEFAULT_HASH, 1, MAX_HASH, Engine::set_hash)),
        ("Threads", spin(1, 1, Searcher::MAX_THREADS, Engine::set_threads)),
        ("Clear Hash", Kind::Button(|engine| engine.searcher.clear())),
        ("MultiPV", spin(1, 1, MAX_LINES, |engine, lines| engine.lines = lines)),
        // Declared only so that clients offer it: `go ponder` works either way.
        ("Ponder", check(false, |_, _| {})),
        ("Move Overhead", overhead),
        ("Evaluator", evaluators),
        ("EvalFile", Kind::Path(Engine::set_network)),
        ("Search", searches),
        ("SyzygyPath", Kind::Path(Engine::set_syzygy_path)),
        ("SyzygyProbeDepth", probe_depth),
        ("SyzygyProbeLimit", probe_limit),
        ("Syzygy50MoveRule", fifty_move_rule),
        ("OwnBook", check(false, |engine, on| engine.uses_book = on)),
        ("BookFile", Kind::Path(Engine::set_book_file)),
        ("Seed", spin(0, 0, MAX_SEED, Engine::set_seed)),
        ("UCI_AnalyseMode", check(false, |engine, on| engine.is_analysing = on)),
        ("UCI_Chess960", check(false, |engine, on| engine.chess960 = on)),
        ("UCI_ShowWDL", check(false, |engine, on| engine.shows_wdl = on)),
        ("UCI_LimitStrength", check(false, Engine::limit_strength)),
        ("UCI_Elo", elo),
    ]
}

/// Why an option keeps the value that it had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has the name.
    #[error("there is no option `{0}`")]
    Unknown(String),
    /// The option cannot have the value.
    #[error("{name} must be {expected}, not `{found}`")]
    Value {
        /// The option.
        name: String,
        /// What it takes.
        expected: String,
        /// What it was given.
        found: String,
    },
}

impl Engine {
    /// Sets an option, or a parameter of the search, by its name in either case. A number beyond
    /// an option's range becomes the nearest one within it.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let option = declarations().into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let Some((name, kind)) = option else {
            return self.set_parameter(name, value);
        };
        let refusal = |expected: &str| refusal(name, expected, value);
        match kind {
            Kind::Button(press) => press(self),
            Kind::Path(set) => set(self, path(value)),
            Kind::Check { set, .. } => {
                set(self, truth(value).ok_or_else(|| refusal("true or false"))?);
            }
            Kind::Spin { min, max, set, .. } => {
                let wanted = number(value).ok_or_else(|| refusal("a number"))?;
                let granted = wanted.clamp(min as f64, max as f64);
                if granted != wanted {
                    self.messages
                        .push(format!("{name} runs from {min} to {max}, so it is {granted}"));
                }
                set(self, granted as usize);
            }
            Kind::Combo { choices, set, .. } => {
                let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(value));
                set(self, index.ok_or_else(|| refusal(&format!("one of {}", choices.join(", "))))?);
            }
        }
        Ok(())
    }

    fn set_parameter(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let mut names = Params::SPECS.iter().map(|spec| &spec.name).chain(Params::SWITCHES);
        if !names.any(|known| known.eq_ignore_ascii_case(name)) {
            return Err(OptionError::Unknown(name.into()));
        }
        let wanted = number(value).map(|number| number as i32).or(truth(value).map(i32::from));
        let wanted = wanted.ok_or_else(|| refusal(name, "a number", value))?;
        self.searcher.params_mut().set(name, wanted).map_err(|error| match error {
            ParamError::OutOfRange(_, min, max) => {
                refusal(name, &format!("between {min} and {max}"), value)
            }
            _ => OptionError::Unknown(name.into()),
        })
    }
}

fn refusal(name: &str, expected: &str, found: &str) -> OptionError {
    OptionError::Value { name: name.into(), expected: expected.into(), found: found.into() }
}

fn truth(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "1" => Some(true),
        "false" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Windows puts quotes around a copied path.
fn path(text: &str) -> &str {
    let unquoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    if text == EMPTY { "" } else { unquoted.filter(|path| !path.contains('"')).unwrap_or(text) }
}

/// Tuners send fractions, which are rounded.
fn number(text: &str) -> Option<f64> {
    text.parse::<f64>().ok().filter(|number| number.is_finite()).map(f64::round)
}
