//! The laws of game values, on random games, against a search that knows none of them.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// A game as a bare tree.
#[derive(Clone, Debug)]
struct Tree([Vec<Tree>; 2]);

fn tree(depth: u32) -> impl Strategy<Value = Tree> {
    Just(Tree([vec![], vec![]])).prop_recursive(depth, 24, 3, |inner| {
        (vec(inner.clone(), 0..3), vec(inner, 0..3)).prop_map(|(white, black)| Tree([white, black]))
    })
}

fn value(games: &mut Games, tree: &Tree) -> Game {
    let options = tree.0.each_ref().map(|trees| trees.iter().map(|to| value(games, to)).collect());
    games.game(options)
}

fn wins_by_search(mover: Color, parts: &[&Tree]) -> bool {
    (0..parts.len()).any(|index| {
        parts[index].0[mover.index()].iter().any(|option| {
            let mut parts = parts.to_vec();
            parts[index] = option;
            !wins_by_search(!mover, &parts)
        })
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_game_minus_itself_is_zero(tree in tree(5)) {
        let games = &mut Games::default();
        let game = value(games, &tree);
        let negative = games.negate(game);
        prop_assert_eq!(games.add(game, negative), games.number(Number::ZERO));
    }

    #[test]
    fn addition_commutes_and_associates(trees in [tree(4), tree(4), tree(4)]) {
        let games = &mut Games::default();
        let [a, b, c] = trees.each_ref().map(|tree| value(games, tree));
        let sum = games.sum([a, b, c]);
        for order in [[b, a, c], [b, c, a], [c, a, b]] {
            games.sums.clear();
            prop_assert_eq!(games.sum(order), sum);
        }
    }

    #[test]
    fn a_sum_has_the_outcome_of_the_joint_game(trees in [tree(4), tree(4), tree(3)]) {
        let games = &mut Games::default();
        let parts = trees.each_ref().map(|tree| value(games, tree));
        let sum = games.sum(parts);
        let searched = Outcome::from_wins(|mover| wins_by_search(mover, &trees.each_ref()));
        prop_assert_eq!(games.outcome(sum), searched);
    }

    #[test]
    fn games_of_equal_worth_have_one_form(one in tree(3), other in tree(3)) {
        let games = &mut Games::default();
        let (one, other) = (value(games, &one), value(games, &other));
        prop_assert_eq!(games.at_most(one, other) && games.at_most(other, one), one == other);
    }
}

#[test]
fn values_have_their_customary_names() {
    let games = &mut Games::default();
    let zero = games.game([vec![], vec![]]);
    let one = games.game([vec![zero], vec![]]);
    let half = games.game([vec![zero], vec![one]]);
    let quarter = games.game([vec![zero], vec![half]]);
    let star = games.game([vec![zero], vec![zero]]);
    let star_two = games.game([vec![zero, star], vec![zero, star]]);
    let up = games.game([vec![zero], vec![star]]);
    let [minus_one, down] = [one, up].map(|game| games.negate(game));
    let switch = games.game([vec![one], vec![minus_one]]);
    let threat = games.game([vec![zero], vec![minus_one]]);
    let tiny = games.game([vec![zero], vec![threat]]);
    for (parts, unicode, ascii) in [
        (&[half, half][..], "1", "1"),
        (&[minus_one, quarter], "−3/4", "-3/4"),
        (&[star, star_two], "∗3", "*3"),
        (&[down, star], "↓∗", "v*"),
        (&[up, star_two], "↑∗2", "^*2"),
        (&[down, down, star], "⇓∗", "vv*"),
        (&[half, up, up], "1/2⇑", "1/2^^"),
        (&[one, up, up, up, star], "1+3·↑∗", "1+3.^*"),
        (&[switch, half, star], "{3/2∗ | −1/2∗}", "{3/2* | -1/2*}"),
        (&[tiny], "{0 | {0 | −1}}", "{0 | {0 | -1}}"),
    ] {
        assert_eq!(games.name(parts, Notation::Unicode, 80), unicode);
        assert_eq!(games.name(parts, Notation::Ascii, 80), ascii);
    }
    assert_eq!(games.name(&[up, switch, star], Notation::Unicode, 9), "{1 | −1} + ↑∗");
}
