//! What a `Variant` tag says about the rules.

use super::fault::Fault;

/// Names of ordinary chess, without their spaces, punctuation or the word "chess".
const STANDARD: [&str; 18] = [
    "",
    "standard",
    "normal",
    "classical",
    "classic",
    "orthodox",
    "regular",
    "bullet",
    "lightning",
    "blitz",
    "rapid",
    "untimed",
    "correspondence",
    "fromposition",
    "setup",
    "thematic",
    "odds",
    "none",
];
/// The chess servers' numbers, after `wild` or `w`, for ordinary chess from another array.
const ORDINARY_WILDS: [&str; 19] = [
    "0", "1", "2", "3", "4", "5", "7", "8", "8a", "10", "11", "12", "13", "14", "15", "18", "19",
    "20", "21",
];
const SHUFFLES: [&str; 4] = ["wild", "shuffle", "nocastle", "wildcastle"];
/// Every name of Chess960 is made of these.
const CHESS960_PARTS: [&str; 12] = [
    "960",
    "9lx",
    "fischerandom",
    "fischer",
    "random",
    "freestyle",
    "double",
    "dfrc",
    "frc",
    "wildfr",
    "wild22",
    "w22",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variant {
    Standard,
    /// Ordinary chess from an array that may look like one of Chess960, without its castling.
    Shuffle,
    Chess960,
}

impl Variant {
    pub fn from_tag(value: &str) -> Result<Self, Fault> {
        let name = value.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
        let name = name.replace("chess", "");
        let wild = name.strip_prefix("wild").or_else(|| name.strip_prefix('w'));
        let unexplained =
            CHESS960_PARTS.iter().fold(name.clone(), |rest, part| rest.replace(part, ""));
        match name.as_str() {
            name if STANDARD.contains(&name) => Ok(Self::Standard),
            name if SHUFFLES.contains(&name) => Ok(Self::Shuffle),
            _ if wild.is_some_and(|number| ORDINARY_WILDS.contains(&number)) => Ok(Self::Shuffle),
            _ if unexplained.is_empty() && name != "double" => Ok(Self::Chess960),
            _ => Err(Fault::Variant(value.into())),
        }
    }
}
