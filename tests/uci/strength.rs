//! `UCI_LimitStrength` and `UCI_Elo`.

use super::client::{Uci, with_each_search};

/// The bishop on g4 attacks White's queen from afar.
const QUEEN_ATTACKED: &str = "startpos moves e2e4 d7d6 d2d4 g8f6 b1c3 c8g4";
const ANSWERS: [&str; 7] = ["f1b5", "f2f3", "f1e2", "g1f3", "g1e2", "d1d2", "d1d3"];

fn moves_at(elo: u32, seed: u32) -> Vec<String> {
    let mut uci = Uci::start();
    uci.set("UCI_LimitStrength", true);
    uci.set("UCI_Elo", elo);
    uci.set("Seed", seed);
    uci.position(QUEEN_ATTACKED);
    (0..30).map(|_| uci.go("wtime 9000000").best().to_owned()).collect()
}

#[test]
fn a_beginner_sometimes_overlooks_a_threat_and_an_expert_does_not() {
    let oversights = |elo| {
        let meets_threat = |mv: &&String| ANSWERS.contains(&mv.as_str());
        30 - moves_at(elo, 1).iter().filter(meets_threat).count()
    };
    assert!((3..27).contains(&oversights(0)));
    assert_eq!(oversights(9999), 0);
}

#[test]
fn a_seed_repeats_the_mistakes() {
    assert_eq!(moves_at(0, 7), moves_at(0, 7));
    assert_ne!(moves_at(0, 7), moves_at(0, 8));
}

#[test]
fn a_weak_player_still_mates_and_knows_when_the_game_is_over() {
    with_each_search(|uci| {
        uci.set("UCI_LimitStrength", true);
        uci.set("UCI_Elo", 0);
        assert_eq!(uci.position("6k1/8/6K1/8/8/8/8/R7 w").go("wtime 9000000").best(), "a1a8");
        assert_eq!(uci.position("7k/5Q2/6K1/8/8/8/8/8 b").go("btime 9000000").best(), "0000");
    });
}
