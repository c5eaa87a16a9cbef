//! What must hold of every solution, and random positions to try it on.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::Value;
use trebuchet_movegen::{Color, Game, Piece, Position, Setup};
use trebuchet_search::{Algorithm, Limits, STACK_SIZE, Searcher};
use trebuchet_study::{AnalysisRoot, Session, Solution, SolveOptions};

use super::list;

const MATE: i64 = 32_000;
/// Anything above this is a win of the tables or a mate.
const PROVED: i64 = 19_000;

/// The score of a line or a solution as one number.
pub fn score(line: &Value) -> i64 {
    match line["mate_in"].as_i64() {
        Some(moves) if moves > 0 => MATE - moves,
        Some(moves) => -MATE - moves,
        None => line["cp"].as_i64().expect("there is a score"),
    }
}

/// The results that its proved bounds leave open.
pub fn possible_results(solution: &Value) -> &'static [&'static str] {
    const RESULTS: &[&str] = &["loss", "draw", "win"];
    let place = |bound| RESULTS.iter().position(|&it| solution["bounds"][bound] == it).unwrap();
    &RESULTS[place("lower")..=place("upper")]
}

/// The key is the best line of the report, and no line contradicts the verdict.
pub fn check(solution: &Value) {
    let ensure = |holds: bool, what: &str| assert!(holds, "{what}: {solution}");
    let (best, rows) = (score(solution), list(&solution["table"]["moves"]));
    let scores: Vec<i64> = rows.iter().map(|row| score(&row["line"])).collect();
    ensure(rows[0]["move"] == solution["key"], "the key leads the table");
    let main_line = &solution["main_line"];
    ensure(rows[0]["line"]["uci"][0] == main_line["uci"][0], "the key leads the main line");
    ensure(scores[0] == best && score(main_line) == best, "the key has one score");
    // A plus that was not converted comes after a win, whatever its score.
    let is_unconverted = |score: &&i64| (151..=PROVED).contains(&score.abs());
    let sure = scores.iter().filter(|it| !is_unconverted(it));
    // So does a level score that stayed in doubt after a draw.
    let sure = sure.map(|&score| if score.abs() <= 50 { 0 } else { score });
    ensure(sure.rev().is_sorted(), "the table is sorted");
    ensure(scores.iter().all(|score| score.abs() != 15_000), "no score is a stub");

    let result = solution["result"].as_str().expect("there is a result");
    let range = match result {
        "win" => 151..=MATE,
        "better" => 51..=PROVED,
        "draw" | "unclear" => -50..=50,
        "worse" => -PROVED..=-51,
        _ => -MATE..=-151,
    };
    ensure(range.contains(&best), "the score fits the result");
    let is_proved = solution["proved"] == true;
    ensure(result == "draw" || is_proved == (best.abs() > PROVED), "only a proof is proved");
    ensure(is_proved == (possible_results(solution) == [result]), "a proof is bounds that meet");

    let least = match solution["mate_in"].as_i64() {
        Some(_) => best,
        None => *range.start(),
    };
    ensure(
        list(&solution["defences"]).iter().all(|line| score(line) >= least),
        "no defence refutes",
    );
    let fails = |line| score(line) < *range.start().max(&-150);
    ensure(list(&solution["tries"]).iter().all(fails), "a try fails");
    for line in list(&solution["second_solutions"]) {
        ensure(["win", "draw"].contains(&result), "only a win or a draw has a second solution");
        let is_no_quicker = score(line) <= best.max(PROVED);
        ensure(range.contains(&score(line)) && is_no_quicker, "it is as good, and no better");
    }
}

/// A position with this many pieces and a move to play, now and then with a fifty-move count.
pub fn random_position(random: &mut StdRng, pieces: usize) -> Position {
    loop {
        let others = (2..pieces).map(|_| *b"QRRBBNNPPPPPqrrbbnnppppp".choose(random).unwrap());
        let letters: Vec<u8> = others.chain(*b"Kk").collect();
        if let Some(position) = arrange(random, &letters) {
            return position;
        }
    }
}

/// The pieces on random squares, unless that is illegal or the game is over.
pub fn arrange(random: &mut StdRng, letters: &[u8]) -> Option<Position> {
    let mut setup = Setup::EMPTY;
    for (square, &letter) in rand::seq::index::sample(random, 64, letters.len()).iter().zip(letters)
    {
        setup.board[square] = Piece::from_letter(letter.into());
    }
    setup.side_to_move = *Color::ALL.choose(random)?;
    setup.halfmove_clock = if random.random_ratio(1, 4) { random.random_range(1..100) } else { 0 };
    Position::try_from(&setup).ok().filter(|&position| Game::new(position).outcome().is_none())
}

/// Runs `test` with a small hash table, and the endgame tables in a folder if there is one.
pub fn in_session(tables: Option<&Path>, test: impl FnOnce(&mut Session<'_>) + Send) {
    let work = || {
        let (mut searcher, interrupt) = (Searcher::new(), AtomicBool::new(false));
        searcher.set_hash(1).unwrap();
        searcher.tablebases_mut().open(tables);
        test(&mut Session::new(searcher, &interrupt, |_| {}));
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).unwrap();
    });
}

/// A checked solution.
pub fn solve(session: &mut Session<'_>, position: Position, options: &SolveOptions) -> Value {
    let solution = Solution::new(session, AnalysisRoot::new(Game::new(position)), options);
    let solution = serde_json::to_value(solution).unwrap();
    check(&solution);
    solution
}

/// The same by any search, with anything from one node to `most_nodes`.
pub fn solve_at_random(
    session: &mut Session<'_>,
    position: Position,
    most_nodes: u64,
    random: &mut StdRng,
) -> Value {
    let bound = random.random_range(1..=most_nodes);
    let mut options = SolveOptions::new(Limits::nodes(random.random_range(1..=bound)));
    if random.random_ratio(1, 4) {
        options.algorithm = *Algorithm::ALL.choose(random).unwrap();
    }
    solve(session, position, &options)
}
