//! `UCI_LimitStrength` and `UCI_Elo`.

use trebuchet_movegen::{Game, Position};

use super::client::{Uci, with_each_search};

/// The bishop on g4 attacks White's queen from afar.
const QUEEN_ATTACKED: &str = "startpos moves e2e4 d7d6 d2d4 g8f6 b1c3 c8g4";
const ANSWERS: [&str; 7] = ["f1b5", "f2f3", "f1e2", "g1f3", "g1e2", "d1d2", "d1d3"];

fn player(elo: u32, seed: u32) -> Uci {
    let mut uci = Uci::start();
    uci.set("UCI_LimitStrength", true);
    uci.set("UCI_Elo", elo);
    uci.set("Seed", seed);
    uci
}

fn moves_at(elo: u32, seed: u32) -> Vec<String> {
    let mut uci = player(elo, seed);
    uci.position(QUEEN_ATTACKED);
    (0..30).map(|_| uci.go("wtime 9000000").best().to_owned()).collect()
}

#[test]
fn a_beginner_sometimes_overlooks_a_threat_and_an_expert_does_not() {
    let oversights = |elo| {
        let meets_threat = |mv: &&String| ANSWERS.contains(&mv.as_str());
        30 - moves_at(elo, 1).iter().filter(meets_threat).count()
    };
    assert!((3..27).contains(&oversights(600)));
    assert_eq!(oversights(2450), 0);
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

#[test]
fn a_club_player_opens_as_people_do() {
    let mut uci = player(1500, 1);
    uci.position("startpos");
    let moves: Vec<_> = (0..60).map(|_| uci.go("wtime 9000000").best().to_owned()).collect();
    let count = |wanted: &[&str]| moves.iter().filter(|mv| wanted.contains(&mv.as_str())).count();
    assert!(count(&["e2e4", "d2d4", "c2c4", "g1f3"]) >= 45 && count(&["e2e4"]) < 50, "{moves:?}");
    assert_eq!(uci.go("wtime 9000000 searchmoves a2a3").best(), "a2a3");
}

#[test]
fn a_weak_player_mates_a_bare_king() {
    let mates = |elo, fen: &str, seed| {
        let (mut players, mut line) = ([player(elo, seed), Uci::start()], format!("{fen} moves"));
        let mut game = Game::new(fen.parse::<Position>().unwrap());
        while game.outcome().is_none() {
            let answer = players[0].position(&line).go("nodes 5000");
            game.play(game.position().parse_uci(answer.best()).unwrap());
            line += &format!(" {}", answer.best());
            players.reverse();
        }
        game.position().is_checkmate()
    };
    for (elo, fen) in
        [(1100, "8/8/8/4k3/8/8/8/KQ6 w - - 0 60"), (1500, "8/8/8/4k3/8/8/8/KR6 w - - 0 60")]
    {
        assert!((1..=4).filter(|&seed| mates(elo, fen, seed)).count() >= 3, "{elo}");
    }
}

#[test]
fn every_line_is_sent_with_the_chosen_move_first() {
    for (elo, position, lines) in
        [(700, "startpos", 4), (2300, QUEEN_ATTACKED, 4), (1500, "7k/8/8/8/8/8/8/KQ6 b", 2)]
    {
        let mut uci = player(elo, 1);
        uci.set("MultiPV", 4);
        let answer = uci.position(position).ask("go depth 5", "bestmove");
        let first_move = |line: &String| Some(line.split_once(" pv ")?.1[..4].to_owned());
        let mut moves: Vec<_> = answer.iter().filter_map(first_move).collect();
        assert!(answer.last().unwrap().starts_with(&format!("bestmove {}", moves[0])));
        moves.sort();
        moves.dedup();
        assert_eq!(moves.len(), lines, "{answer:?}");
    }
}
