//! The players, and their names.

use super::Pace;
use crate::ArenaError;
use trebuchet_client::{ClientError, Program};

/// A program with its limits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// Its name in reports, if not the one that it gives itself.
    pub name: Option<String>,
    /// What to run. Where time does not limit a move, the program's timeout does.
    pub program: Program,
    /// The limits on its moves.
    pub pace: Pace,
}

impl Player {
    /// A player that goes by its own name.
    pub fn new(program: Program, pace: Pace) -> Self {
        Self { name: None, program, pace }
    }

    pub(crate) fn error(&self, cause: ClientError) -> ArenaError {
        ArenaError::Program { command: self.program.path(), cause }
    }

    pub(super) fn settings(&self) -> Vec<String> {
        let options = self.program.options.iter().chain(&self.program.unchecked_options);
        let mut settings: Vec<_> = options.map(|(name, value)| format!("{name}={value}")).collect();
        settings.push(self.program.path().display().to_string());
        settings.push(self.pace.to_string());
        settings
    }
}

/// Tells players of the same name apart by the settings in which they differ, or failing that by number.
pub(super) fn distinct_names(players: &[Player], names: &[String]) -> Vec<String> {
    let described = players.iter().zip(names).map(|(player, name)| {
        let mut own = player.settings();
        own.retain(|setting| {
            let mut namesakes = players.iter().zip(names).filter(|(_, other)| *other == name);
            namesakes.any(|(other, _)| !other.settings().contains(setting))
        });
        if own.is_empty() { name.clone() } else { format!("{name} ({})", own.join(", ")) }
    });
    let described: Vec<String> = described.collect();
    let numbered = described.iter().zip(1..).map(|(name, number)| {
        let is_shared = described.iter().filter(|&other| other == name).count() > 1;
        if is_shared { format!("{name} #{number}") } else { name.clone() }
    });
    numbered.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_are_told_apart() {
        let player = |hash, nodes| {
            let program = Program::new("a").option("Threads", "1").option("Hash", hash);
            Player::new(program, Pace::nodes(nodes))
        };
        let players =
            [player("1", 5), player("2", 5), player("1", 5), player("1", 5), player("1", 7)];
        assert_eq!(
            distinct_names(&players, &["A", "A", "B", "B", "C"].map(String::from)),
            ["A (Hash=1)", "A (Hash=2)", "B #3", "B #4", "C"]
        );
    }
}
