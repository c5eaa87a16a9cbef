//! The names of values: numbers, stars and arrows, and braces for the rest.

use std::fmt;

use serde::Serialize;
use trebuchet_movegen::Color::{self, Black, White};

use super::{Form, Game, Games, Number};

/// The characters in which values are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// `⇓∗`, `3·↑`, `{1 | −1}`
    #[default]
    Unicode,
    /// `vv*`, `3.^`, `{1 | -1}`
    Ascii,
}

impl Notation {
    fn spell(self, name: String) -> String {
        const ASCII: [(char, &str); 9] = [
            ('…', "..."),
            ('∗', "*"),
            ('↑', "^"),
            ('↓', "v"),
            ('⇑', "^^"),
            ('⇓', "vv"),
            ('·', "."),
            ('−', "-"),
            ('∞', "inf"),
        ];
        match self {
            Self::Unicode => name,
            Self::Ascii => ASCII.iter().fold(name, |name, &(sign, text)| name.replace(sign, text)),
        }
    }
}

/// The broad classes of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Zero,
    Infinitesimal,
    Integer,
    Switch,
    Other,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["zero", "infinitesimal", "integer", "switch", "other"][*self as usize])
    }
}

/// A number, plus a multiple of ↑, plus a nimber: the values that need no braces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Plain {
    number: Number,
    ups: i32,
    star: usize,
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.number.is_huge() {
            return self.number.fmt(f);
        }
        let has_number = self.number != Number::ZERO;
        if has_number || (self.ups, self.star) == (0, 0) {
            write!(f, "{}", self.number)?;
        }
        let [single, double] = if self.ups > 0 { ['↑', '⇑'] } else { ['↓', '⇓'] };
        match self.ups.abs() {
            0 => {}
            1 => write!(f, "{single}")?,
            2 => write!(f, "{double}")?,
            many => write!(f, "{}{many}·{single}", if has_number { "+" } else { "" })?,
        }
        match self.star {
            0 => Ok(()),
            1 => write!(f, "∗"),
            star => write!(f, "∗{star}"),
        }
    }
}

impl Games {
    /// The longest name for people to read.
    pub(crate) const LINE_ROOM: usize = 60;

    /// The name of the sum of `parts`. Braces double in length with each switch, so beyond `room`
    /// characters it is written as a sum instead, with the plain parts gathered into one.
    /// A part that is too long by itself is `{…}`.
    pub(crate) fn name(&mut self, parts: &[Game], notation: Notation, room: usize) -> String {
        let total = self.sum(parts.iter().copied());
        notation.spell(self.braces(total, room).unwrap_or_else(|| self.terms(parts, room)))
    }

    pub(crate) fn name_one(&mut self, game: Game, notation: Notation) -> String {
        self.name(&[game], notation, Self::LINE_ROOM)
    }

    pub(crate) fn kind(&self, game: Game) -> Kind {
        match (self.plain(game), &self.forms[game.0]) {
            (_, Form::Number(Number::ZERO)) => Kind::Zero,
            (_, Form::Number(number)) if number.is_integer() => Kind::Integer,
            (Some(Plain { number: Number::ZERO, .. }), _) => Kind::Infinitesimal,
            (None, Form::Other(options))
                if options.iter().flatten().all(|&option| self.as_number(option).is_some()) =>
            {
                Kind::Switch
            }
            _ => Kind::Other,
        }
    }

    fn terms(&mut self, parts: &[Game], room: usize) -> String {
        let (plain, mut terms): (Vec<_>, Vec<_>) =
            parts.iter().partition(|&&part| self.plain(part).is_some());
        let plain = self.sum(plain);
        if self.as_number(plain) != Some(Number::ZERO) || terms.is_empty() {
            terms.push(plain);
        }
        let name = |&term| self.braces(term, room).unwrap_or_else(|| "{…}".to_owned());
        terms.iter().map(name).collect::<Vec<_>>().join(" + ")
    }

    /// The canonical form, if it fits in `room` characters.
    fn braces(&self, game: Game, room: usize) -> Option<String> {
        if let Some(plain) = self.plain(game) {
            return Some(plain.to_string());
        }
        let Form::Other(options) = &self.forms[game.0] else { return None };
        let mut room = room.checked_sub("{ | }".len())?;
        let mut list = |options: &[Game]| {
            let mut names = Vec::new();
            for &option in options {
                let name = self.braces(option, room)?;
                room = room.checked_sub(name.chars().count())?;
                names.push(name);
            }
            names.sort_by_key(|name| (name.len(), name.clone()));
            Some(names.join(", "))
        };
        Some(format!("{{{} | {}}}", list(&options[0])?, list(&options[1])?))
    }

    /// Recognises a plain value by the shape of its canonical form.
    fn plain(&self, game: Game) -> Option<Plain> {
        let options = match &self.forms[game.0] {
            &Form::Number(number) => return Some(Plain { number, ups: 0, star: 0 }),
            Form::Other(options) => options,
        };
        let sorted = |mover: Color| {
            let options = options[mover.index()].iter().map(|&option| self.plain(option));
            let mut options = options.collect::<Option<Vec<_>>>()?;
            options.sort_unstable();
            Some(options)
        };
        let white = sorted(White)?;
        let number = white.first()?.number;
        let nimber = |star| Plain { number, ups: 0, star };
        if options[0] == options[1] {
            // {0, ∗, ∗2 | 0, ∗, ∗2} is ∗3.
            let star = white.len();
            return white.into_iter().eq((0..star).map(nimber)).then(|| nimber(star));
        }
        let black = sorted(Black)?;
        [(1, &white, &black), (-1, &black, &white)].into_iter().find_map(|(sign, own, other)| {
            match (&own[..], &other[..]) {
                // {0, ∗ | 0} is ↑∗.
                (own, other) if own == [nimber(0), nimber(1)] && other == [nimber(0)] => {
                    Some(Plain { number, ups: sign, star: 1 })
                }
                // {0 | G} is G + ↑∗.
                (&[own], &[other])
                    if own == nimber(0) && other.number == number && other.ups * sign >= 0 =>
                {
                    Some(Plain { number, ups: other.ups + sign, star: other.star ^ 1 })
                }
                _ => None,
            }
        })
    }
}
