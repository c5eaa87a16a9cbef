//! Sums against the published values, and against a search of the joint game.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use rustc_hash::FxHashMap;

use super::*;
use crate::Outcome::{Black as R, Mover as N, White as L, Zugzwang as P};

const PUBLISHED: [(&str, &str, Outcome); 29] = [
    ("gap 1", "∗", N),
    ("gap 3", "∗", N),
    ("gap 1 black-double", "∗", N),
    ("gap 2", "0", P),
    ("gap 4", "0", P),
    ("gap 2 white-double", "↑", L),
    ("gap 3 white-double", "⇑∗", L),
    ("gap 4 white-double", "3·↑", L),
    ("gap 1 black-stuck", "1", L),
    ("gap 2 black-stuck", "2", L),
    ("gap 3 black-stuck", "3", L),
    ("gap 1 white-stuck", "−1", R),
    ("gap 1 contested white-stuck", "−1", R),
    ("gap 3 white-stuck", "−3", R),
    ("gap 2 contested", "{1 | −1}", N),
    ("gap 3 contested", "{2 | −2}", N),
    ("gap 4 contested", "{3 | −3}", N),
    ("gap 1 + gap 1", "0", P),
    ("gap 1 + gap 2 + gap 3", "0", P),
    ("gap 1 + gap 3 white-double", "⇑", L),
    ("gap 2 white-double + gap 3 white-double", "3·↑∗", L),
    ("gap 3 white-double + gap 3 black-double", "0", P),
    ("gap 1 contested + gap 1 contested", "0", P),
    ("gap 2 contested + gap 1", "{1∗ | −1∗}", N),
    ("gap 2 contested + gap 1 black-stuck", "{2 | 0}", N),
    ("gap 3 black-stuck + gap 2 contested", "{4 | 2}", L),
    ("gap 4 contested + gap 4 black-stuck", "{7 | 1}", L),
    ("gap 3 contested + gap 2 white-stuck + gap 1", "{∗ | −4∗}", R),
    ("gap 2 contested + gap 3 contested + gap 1 black-stuck", "{{4 | 2} | {0 | −2}}", L),
];

#[test]
fn the_published_values_are_reproduced() {
    for (text, value, outcome) in PUBLISHED {
        let sum = Sum::new(text, Notation::Unicode).unwrap();
        assert_eq!((sum.value(), sum.outcome()), (value, outcome), "{text}");
    }
}

type Known = FxHashMap<(Color, Vec<File>), Vec<Advance>>;

fn winning_moves_by_search(mover: Color, files: Vec<File>, known: &mut Known) -> Vec<Advance> {
    if let Some(advances) = known.get(&(mover, files.clone())) {
        return advances.clone();
    }
    let mut advances = Vec::new();
    for (index, file) in files.iter().enumerate() {
        for after in file.moves(mover) {
            let mut next = files.clone();
            next[index] = after;
            if winning_moves_by_search(!mover, next, known).is_empty() {
                advances.push(Advance { file: index + 1, squares: file.gap - after.gap });
            }
        }
    }
    known.insert((mover, files), advances.clone());
    advances
}

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn outcome_and_moves_are_those_of_the_joint_game(
        files in vec(select((0..=6).flat_map(File::every).collect::<Vec<_>>()), 1..=5),
    ) {
        let text = files.iter().map(File::to_string).collect::<Vec<_>>().join(" + ");
        let sum = Sum::new(&text, Notation::Ascii).unwrap();
        let known = &mut Known::default();
        let searched = BySide::new(|mover| winning_moves_by_search(mover, files.clone(), known));
        prop_assert_eq!(sum.outcome(), Outcome::from_wins(|mover| !searched[mover].is_empty()));
        for mover in Color::ALL {
            prop_assert_eq!(&sum.winning_moves[mover], &searched[mover]);
        }
    }

    #[test]
    fn no_text_causes_a_panic(text in "(gap|[0-9]{1,3}|contested|white-double|[ +\t\u{a0}]|\\PC){0,12}") {
        if let Err(error) = Sum::new(&text, Notation::Unicode) {
            prop_assert!(error.to_string().ends_with('^'));
        }
    }
}

#[test]
fn a_sum_is_read_as_people_type_it() {
    let sum = Sum::new(" Gap\u{a0}2\tWhite–Double+gap 1\r\n", Notation::Unicode).unwrap();
    assert_eq!(sum.value(), "↑∗");
}

#[test]
fn a_mistake_is_underlined() {
    let message = |text: &str| Sum::new(text, Notation::Unicode).unwrap_err().to_string();
    assert_eq!(
        message("gap 2 contsted + gap 1"),
        "`contsted` is not a clause; did you mean `contested`?\n  \
         gap 2 contsted + gap 1\n        ^^^^^^^^"
    );
    for (text, cause) in [
        ("", "expected a file"),
        ("gap 1 +", "expected a file"),
        ("gap 1 gap 2", "expected `+`"),
        ("gap -1", "expected a gap"),
        ("gap 11", "at most 10"),
        ("gap 1 frozen", "the clauses are contested, white-double"),
        (&"gap 1 + ".repeat(100_000), "at most 16 files"),
    ] {
        assert!(message(text).contains(cause) && message(text).len() < 400, "{}", message(text));
    }
}
