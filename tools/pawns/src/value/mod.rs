//! Values of combinatorial games: canonical forms, their order and their sums. White is Left.

mod name;
mod number;
mod outcome;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use trebuchet_movegen::Color::{self, Black, White};

pub(crate) use name::Kind;
pub use name::Notation;
pub(crate) use number::Number;
pub use outcome::Outcome;

/// A value in a [`Games`]. Each is stored once, so equal values have equal handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Game(usize);

/// What White and Black can move to, by [`Color::index`].
pub(crate) type Options = [Vec<Game>; 2];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    /// Its options follow from its value, so a large number costs no more than a small one.
    Number(Number),
    Other(Rc<Options>),
}

/// The values met so far, with what is known of their order and sums.
#[derive(Default)]
pub(crate) struct Games {
    forms: Vec<Form>,
    handles: FxHashMap<Form, Game>,
    order: FxHashMap<(Game, Game), bool>,
    sums: FxHashMap<(Game, Game), Game>,
    negatives: FxHashMap<Game, Game>,
}

impl Games {
    pub(crate) fn number(&mut self, number: Number) -> Game {
        self.store(Form::Number(number))
    }

    /// The value of the game with these options.
    pub(crate) fn game(&mut self, mut options: Options) -> Game {
        for mover in Color::ALL {
            self.drop_dominated(mover, &mut options[mover.index()]);
            while self.bypass_reversible(mover, &mut options) {
                self.drop_dominated(mover, &mut options[mover.index()]);
            }
        }
        match self.number_with(&options) {
            Some(number) => self.number(number),
            None => self.store(Form::Other(Rc::new(options))),
        }
    }

    pub(crate) fn add(&mut self, one: Game, other: Game) -> Game {
        if let (Some(one), Some(other)) = (self.as_number(one), self.as_number(other)) {
            return self.number(one + other);
        }
        let pair = (one.min(other), one.max(other));
        if let Some(&sum) = self.sums.get(&pair) {
            return sum;
        }
        let mut options = Options::default();
        for (part, rest) in [(one, other), (other, one)] {
            // Nobody moves in a number while there is anything else to move in.
            let Form::Other(moves) = self.forms[part.0].clone() else { continue };
            for (options, moves) in options.iter_mut().zip(moves.iter()) {
                options.extend(moves.iter().map(|&option| self.add(option, rest)));
            }
        }
        let sum = self.game(options);
        self.sums.insert(pair, sum);
        sum
    }

    pub(crate) fn sum(&mut self, parts: impl IntoIterator<Item = Game>) -> Game {
        let zero = self.number(Number::ZERO);
        parts.into_iter().fold(zero, |sum, part| self.add(sum, part))
    }

    /// The same game with the colours swapped.
    pub(crate) fn negate(&mut self, game: Game) -> Game {
        if let Some(&negative) = self.negatives.get(&game) {
            return negative;
        }
        let negative = match self.forms[game.0].clone() {
            Form::Number(number) => self.number(-number),
            Form::Other(options) => {
                let swapped = [&options[1], &options[0]]
                    .map(|options| options.iter().map(|&option| self.negate(option)).collect());
                self.game(swapped)
            }
        };
        self.negatives.insert(game, negative);
        negative
    }

    /// Whether `one` is at least as good as `other` for `side`, whatever is added to both.
    pub(crate) fn is_as_good(&mut self, side: Color, one: Game, other: Game) -> bool {
        match side {
            White => self.at_most(other, one),
            Black => self.at_most(one, other),
        }
    }

    fn at_most(&mut self, low: Game, high: Game) -> bool {
        if let (Some(low), Some(high)) = (self.as_number(low), self.as_number(high)) {
            return low <= high;
        }
        if let Some(&known) = self.order.get(&(low, high)) {
            return known;
        }
        let holds = !self.has_option_as_good(White, low, high)
            && !self.has_option_as_good(Black, high, low);
        self.order.insert((low, high), holds);
        holds
    }

    /// Whether `mover` can move `game` to something as good as `target`. A number's moves do not
    /// count, as it is only ever compared here with a game that is none.
    fn has_option_as_good(&mut self, mover: Color, game: Game, target: Game) -> bool {
        let Form::Other(options) = self.forms[game.0].clone() else { return false };
        options[mover.index()].iter().any(|&option| self.is_as_good(mover, option, target))
    }

    fn drop_dominated(&mut self, mover: Color, options: &mut Vec<Game>) {
        let mut best = Vec::new();
        for &option in options.iter() {
            if !best.iter().any(|&kept| self.is_as_good(mover, kept, option)) {
                best.retain(|&kept| !self.is_as_good(mover, option, kept));
                best.push(option);
            }
        }
        best.sort_unstable();
        *options = best;
    }

    /// A move with an answer that leaves the opponent no worse off than before will always get
    /// that answer, so it is worth only the moves that follow. Replaces one such, if there is one.
    fn bypass_reversible(&mut self, mover: Color, options: &mut Options) -> bool {
        for index in 0..options[mover.index()].len() {
            for answer in self.options(options[mover.index()][index], !mover) {
                if self.is_as_good_as_form(!mover, answer, options) {
                    options[mover.index()].splice(index..=index, self.options(answer, mover));
                    return true;
                }
            }
        }
        false
    }

    /// [`is_as_good`](Self::is_as_good) for a game that has no handle yet.
    fn is_as_good_as_form(&mut self, side: Color, game: Game, form: &Options) -> bool {
        !form[side.index()].iter().any(|&option| self.is_as_good(side, option, game))
            && !(self.options(game, !side).into_iter())
                .any(|option| self.is_as_good_as_form(!side, option, form))
    }

    /// The number that has these canonical options, if it is one.
    fn number_with(&self, options: &Options) -> Option<Number> {
        let bound = |options: &[Game]| match *options {
            [] => Some(None),
            [only] => self.as_number(only).map(Some),
            _ => None,
        };
        let (low, high) = (bound(&options[0])?, bound(&options[1])?);
        let in_order = low.zip(high).is_none_or(|(low, high)| low < high);
        in_order.then(|| Number::simplest_between(low, high))
    }

    fn options(&mut self, game: Game, mover: Color) -> Vec<Game> {
        match self.forms[game.0] {
            Form::Number(number) => Vec::from_iter(number.option(mover).map(|to| self.number(to))),
            Form::Other(ref options) => options[mover.index()].clone(),
        }
    }

    fn as_number(&self, game: Game) -> Option<Number> {
        match self.forms[game.0] {
            Form::Number(number) => Some(number),
            Form::Other(_) => None,
        }
    }

    fn store(&mut self, form: Form) -> Game {
        *self.handles.entry(form).or_insert_with_key(|form| {
            self.forms.push(form.clone());
            Game(self.forms.len() - 1)
        })
    }
}
