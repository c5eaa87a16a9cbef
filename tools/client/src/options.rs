//! The options that a program declares, and the values that they allow.

use std::ops::RangeInclusive;

use super::ClientError;

/// More than any program has, so that a flood of declarations cannot fill the memory.
pub(super) const MAX_DECLARATIONS: usize = 10_000;

/// One `option` line.
pub(super) struct Declaration {
    name: String,
    values: Values,
}

enum Values {
    Check,
    Spin(RangeInclusive<i64>),
    Combo(Vec<String>),
    Button,
    Text,
}

impl Declaration {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        let number_after = |key: &str| {
            rest.windows(2).find(|pair| pair[0] == key).and_then(|pair| pair[1].parse().ok())
        };
        let values = match *rest.get(1)? {
            "check" => Values::Check,
            "button" => Values::Button,
            "spin" => Values::Spin(
                number_after("min").unwrap_or(i64::MIN)..=number_after("max").unwrap_or(i64::MAX),
            ),
            "combo" => {
                let choices = rest.split(|&word| word == "var").skip(1);
                let before_default = |words: &[&str]| {
                    words.split(|&word| word == "default").next().unwrap_or_default().join(" ")
                };
                Values::Combo(choices.map(before_default).collect())
            }
            _ => Values::Text,
        };
        Some(Self { name: name.strip_prefix(&["name"])?.join(" "), values })
    }

    /// The value as the program spells it, or what it should have been.
    fn normalise(&self, value: &str) -> Result<String, String> {
        let lower = value.trim().to_ascii_lowercase();
        match &self.values {
            Values::Check if lower == "true" || lower == "false" => Ok(lower),
            Values::Check => Err("true or false".into()),
            Values::Spin(range) => match lower.parse() {
                Ok(number) if range.contains(&number) => Ok(number.to_string()),
                _ => Err(format!("a whole number from {} to {}", range.start(), range.end())),
            },
            Values::Combo(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(&lower));
                choice.cloned().ok_or_else(|| format!("one of {}", choices.join(", ")))
            }
            Values::Button => Ok(String::new()),
            Values::Text if value.is_empty() => Ok("<empty>".into()),
            Values::Text => Ok(value.into()),
        }
    }
}

/// The name and the value as the program spells them, since not all programs ignore case.
pub(super) fn check(
    declarations: &[Declaration],
    name: &str,
    value: &str,
) -> Result<(String, String), ClientError> {
    let found = declarations.iter().find(|option| option.name.eq_ignore_ascii_case(name.trim()));
    let declaration = found.ok_or_else(|| {
        let names: Vec<&str> = declarations.iter().map(|option| option.name.as_str()).collect();
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        ClientError::Option(format!("has no option `{name}` (it declares {known})"))
    })?;
    let value = declaration.normalise(value).map_err(|expected| {
        ClientError::Option(format!("takes {expected} for `{name}`, not `{value}`"))
    })?;
    Ok((declaration.name.clone(), value))
}

/// A whole `setoption` line.
pub(super) fn command(name: &str, value: &str) -> Result<String, ClientError> {
    if [name, value].iter().any(|text| text.contains(['\n', '\r'])) {
        Err(ClientError::Option(format!("cannot be sent a line break in the option {name:?}")))
    } else if value.is_empty() {
        Ok(format!("setoption name {name}\n"))
    } else {
        Ok(format!("setoption name {name} value {value}\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(name: &str, value: &str) -> Result<String, String> {
        let declared = [
            "name Move Overhead type spin default 10 min 0 max 5000",
            "name Style type combo default Very Solid var Very Solid var Risky",
            "name Ponder type check default false",
            "name Clear Hash type button",
            "name Book type string default",
        ];
        let declared: Vec<_> = declared.into_iter().filter_map(Declaration::parse).collect();
        check(&declared, name, value)
            .and_then(|(name, value)| command(&name, &value))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn names_and_values_are_sent_as_the_program_spells_them() {
        assert_eq!(set("move overhead", "+7").unwrap(), "setoption name Move Overhead value 7\n");
        assert_eq!(set("style", "very solid").unwrap(), "setoption name Style value Very Solid\n");
        assert_eq!(set("ponder", "True").unwrap(), "setoption name Ponder value true\n");
        assert_eq!(set("clear hash", "").unwrap(), "setoption name Clear Hash\n");
        assert_eq!(set("Book", "").unwrap(), "setoption name Book value <empty>\n");
    }

    #[test]
    fn a_refusal_says_what_is_allowed() {
        assert!(set("Move Overhead", "5001").unwrap_err().contains("from 0 to 5000"));
        assert!(set("Style", "Wild").unwrap_err().contains("Very Solid, Risky"));
        assert!(set("Ponder", "1").unwrap_err().contains("true or false"));
        assert!(set("Hash", "1").unwrap_err().contains("Move Overhead, Style"));
        assert!(set("Book", "a\nquit").unwrap_err().contains("line break"));
    }
}
