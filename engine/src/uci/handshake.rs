//! The answer to `uci`.

use trebuchet_search::Params;

use crate::engine::options::{self, Kind};

pub(super) fn text() -> String {
    let mut lines = vec![
        format!("id name Trebuchet {}", env!("CARGO_PKG_VERSION")),
        "id author the Trebuchet authors".to_owned(),
    ];
    lines.extend(options::declarations().iter().map(option_line));
    if cfg!(feature = "tune") {
        lines.extend(parameter_lines());
    }
    lines.push("uciok".to_owned());
    lines.join("\n")
}

fn option_line((name, kind): &(&str, Kind)) -> String {
    let kind = match kind {
        Kind::Button(_) => "button".to_owned(),
        Kind::Path(_) => format!("string default {}", options::EMPTY),
        Kind::Check { default, .. } => format!("check default {default}"),
        Kind::Spin { default, min, max, .. } => {
            format!("spin default {default} min {min} max {max}")
        }
        Kind::Combo { default, choices, .. } => {
            format!("combo default {default} var {}", choices.join(" var "))
        }
    };
    format!("option name {name} type {kind}")
}

fn parameter_lines() -> impl Iterator<Item = String> {
    let numbers = Params::SPECS.iter().map(|spec| (spec.name, spec.default, spec.min, spec.max));
    let switches = Params::SWITCHES.iter().map(|&name| (name, 1, 0, 1));
    numbers.chain(switches).map(|(name, default, min, max)| {
        format!("option name {name} type spin default {default} min {min} max {max}")
    })
}
