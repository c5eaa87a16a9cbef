//! The searches for mate, against one that knows nothing but the rules.

use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use trebuchet_movegen::notation::{epd, starts};
use trebuchet_movegen::{Color, Game, Move, Piece, Position, Setup};
use trebuchet_search::{Algorithm, Control, Event, Limits, Proof, Report, Request, Searcher};

use super::MORPHY;
use crate::support::data;

fn after(game: &Game, mv: Move) -> Game {
    let mut game = game.clone();
    game.play(mv);
    game
}

/// Whether `attacker` mates within this many plies.
fn mates(game: &Game, attacker: Color, plies: u32) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner() == Some(attacker);
    }
    let mut moves = game.position().legal_moves().into_iter();
    let wins = |mv| mates(&after(game, mv), attacker, plies - 1);
    plies > 0
        && if game.position().side_to_move() == attacker {
            moves.any(wins)
        } else {
            moves.all(wins)
        }
}

/// The plies of the quickest mate, up to `plies`.
fn distance(game: &Game, attacker: Color, plies: u32) -> Option<u32> {
    (0..=plies).find(|&plies| mates(game, attacker, plies))
}

fn problem(game: Game, moves: u32) -> Request {
    let mut request = Request::new(game, Limits::default());
    request.limits.mate = Some(moves);
    request
}

fn game(fen: &str, moves: &str) -> Game {
    let start = Game::new(fen.parse().expect("the FEN is legal"));
    let play = |game: Game, san| after(&game, game.position().parse_san(san).expect("it is legal"));
    moves.split_whitespace().fold(start, play)
}

fn prove(searcher: &mut Searcher, request: &Request) -> (Report, Proof) {
    let mut proof = Proof::default();
    let report = searcher.search(request, &Control::new(), |event| {
        if let Event::Proof(newer) = event {
            proof = newer;
        }
    });
    for line in &report.lines {
        let end = line.moves.iter().fold(request.game.clone(), |game, &mv| after(&game, mv));
        if let Some(plies) = line.score.plies_to_mate() {
            assert!(end.position().is_checkmate() && line.moves.len() == plies as usize);
        }
    }
    (report, proof)
}

/// Compares every key and every step of the best line, and tells whether there was a mate.
fn agrees_with_brute_force(searcher: &mut Searcher, game: &Game, moves: u32) -> bool {
    let mut request = problem(game.clone(), moves);
    request.all_keys = true;
    let (report, _) = prove(searcher, &request);
    let mover = game.position().side_to_move();
    let legal_moves = game.position().legal_moves();
    let is_mated = legal_moves.iter().all(|&mv| mates(&after(game, mv), !mover, 2 * moves - 1));
    let (attacker, plies) = if is_mated { (!mover, 2 * moves) } else { (mover, 2 * moves - 1) };

    let key = |&mv: &Move| Some((mv, 1 + distance(&after(game, mv), attacker, plies - 1)?));
    let expected: HashMap<Move, u32> = legal_moves.iter().filter_map(key).collect();
    let lines = report.lines.iter().filter(|line| line.score.is_win() != is_mated);
    let found = lines.filter_map(|line| Some((line.moves[0], line.score.plies_to_mate()? as u32)));
    let found: HashMap<Move, u32> = found.filter(|&(_, length)| length <= plies).collect();
    assert_eq!(found, expected, "{game:?}");

    let (mut rest, line) = (game.clone(), report.best_line());
    for (&mv, left) in line.iter().zip((0..line.len() as u32).rev()).filter(|_| !found.is_empty()) {
        rest.play(mv);
        assert_eq!(distance(&rest, attacker, left), Some(left), "{game:?}");
    }
    !found.is_empty()
}

/// A few pieces near Black's king, sometimes with the fifty-move rule close at hand.
fn random_game(random: &mut StdRng) -> Option<Game> {
    let mut setup = Setup::EMPTY;
    let extras =
        [&b"QRRP"[..], b"RBNP", b"BNP", b"pppnbr"].map(|letters| *letters.choose(random).unwrap());
    for letter in extras.into_iter().chain(*b"K") {
        setup.board[random.random_range(32..64)] = Piece::from_letter(letter.into());
    }
    setup.board[random.random_range(56..64)] = Piece::from_letter('k');
    setup.side_to_move = *Color::ALL.choose(random)?;
    setup.halfmove_clock = *[0, 0, 0, 95, 96, 97].choose(random)?;
    Some(Game::new(Position::try_from(&setup).ok()?)).filter(|game| game.outcome().is_none())
}

#[test]
fn random_problems_have_the_keys_and_lines_that_brute_force_finds() {
    let (mut random, mut searcher) = (StdRng::seed_from_u64(1845), Searcher::new());
    searcher.set_hash(1).unwrap();
    let games = std::iter::repeat_with(|| random_game(&mut random)).flatten().take(60);
    let depths = [2, 2, 3].into_iter().cycle();
    let has_mate =
        |(game, moves): &(Game, u32)| agrees_with_brute_force(&mut searcher, game, *moves);
    let with_mate = games.zip(depths).filter(has_mate).count();
    assert!((10..50).contains(&with_mate), "{with_mate}");
}

#[test]
fn unusual_mating_moves_are_found() {
    for (name, fen) in [
        ("castling", "8/8/8/8/8/8/7R/k3K2R w K"),
        ("en passant", "5K2/8/2qk4/2nPp3/3r4/6B1/B7/3R4 w - e6"),
        ("a knight promotion", "6nb/5Ppk/6pp/8/8/8/8/K7 w"),
        ("a discovery by the king", "R1K4k/6pp/8/8/8/8/8/8 w"),
        ("a line opened to a flight", "6rk/7p/8/6N1/8/8/8/K5R1 w"),
    ] {
        assert!(agrees_with_brute_force(&mut Searcher::new(), &game(fen, ""), 1), "{name}");
    }
}

#[test]
fn a_key_that_would_repeat_for_the_third_time_is_none() {
    let (fen, shuffle) = ("7k/8/5K2/8/8/8/8/R7 w", "Kg6 Kg8 Kf6 Kh8 ");
    let mut searcher = Searcher::new();
    for (repeats, is_key) in [(0, true), (2, false), (1, true)] {
        let game = game(fen, &shuffle.repeat(repeats));
        agrees_with_brute_force(&mut searcher, &game, 2);
        let mut request = problem(game.clone(), 2);
        request.root_moves = Some(vec![game.position().parse_san("Kg6").unwrap()]);
        assert_eq!(prove(&mut searcher, &request).0.score().mate_in() == Some(2), is_key);
    }
}

#[test]
fn without_a_mate_there_is_a_move_a_score_and_a_proof() {
    let (report, proof) = prove(&mut Searcher::new(), &problem(Game::default(), 3));
    assert!(report.best_move().is_some() && !report.score().is_decisive());
    assert_eq!((proof.attack, proof.defence), (3, 3));
}

#[test]
fn the_shortest_mate_ends_a_search_for_a_longer_one() {
    let mut searcher = Searcher::new();
    for threads in [1, 3] {
        searcher.set_threads(threads).unwrap();
        let request = problem(game(MORPHY, ""), u32::MAX);
        let (report, proof) = prove(&mut searcher, &request);
        assert_eq!((report.score().mate_in(), proof.attack), (Some(2), 2));
    }
}

#[test]
fn a_mate_too_long_to_prove_shortest_still_ends_the_search() {
    let ladder = "8/8/8/3k4/8/8/1R6/R3K3 w";
    let (report, _) = prove(&mut Searcher::new(), &problem(game(ladder, ""), 30));
    assert!(report.score().mate_in().is_some_and(|moves| (1..=30).contains(&moves)));
}

#[test]
fn both_searches_together_keep_to_a_limit_on_nodes() {
    let mut request = problem(Game::default(), 20);
    request.limits.nodes = Some(54_321);
    let (report, proof) = prove(&mut Searcher::new(), &request);
    assert_eq!(report.stats.nodes, 54_321);
    assert!((2..20).contains(&proof.attack), "{proof:?}");
}

#[test]
fn threads_share_a_proof_and_name_the_same_keys() {
    let mut request = problem(game("8/8/8/8/1k6/8/K7/3QR3 w", ""), 5);
    request.all_keys = true;
    let [alone, shared] = [1, 3].map(|threads| {
        let mut searcher = Searcher::new();
        searcher.set_threads(threads).unwrap();
        let (report, proof) = prove(&mut searcher, &request);
        assert_eq!(proof.attack, 5);
        HashMap::<_, _>::from_iter(report.lines.iter().map(|line| (line.moves[0], line.score)))
    });
    assert!(alone.len() > 1 && alone.values().all(|score| score.is_win()), "{alone:?}");
    assert_eq!(alone, shared);
}

/// The first line that mates within `moves`.
fn first_mate(searcher: &mut Searcher, request: &Request, moves: u32) -> Option<Vec<Move>> {
    let is_mate = |report: &Report| {
        report.score().mate_in().is_some_and(|it| (1..=moves as i32).contains(&it))
    };
    let control = Control::new();
    let report = searcher.search(request, &control, |event| match event {
        Event::Iteration(report) if is_mate(report) => control.stop(),
        _ => {}
    });
    is_mate(&report).then(|| report.best_line().to_vec())
}

/// The search only proposes the attacker's moves. Another generator has the defences and the mates.
fn check_proof(
    searcher: &mut Searcher,
    board: chess::Board,
    moves: u32,
    checked: &mut HashMap<u64, u32>,
) {
    let replies = |board: &chess::Board| chess::MoveGen::new_legal(board);
    let is_mate = |board: chess::Board| board.status() == chess::BoardStatus::Checkmate;
    assert!(moves > 0, "{board}");
    if checked.get(&board.get_hash()).is_some_and(|&known| known <= moves)
        || replies(&board).any(|mv| is_mate(board.make_move_new(mv)))
    {
        return;
    }
    // That generator writes the square of the pawn for the square behind it.
    let mut fields: Vec<String> = board.to_string().split(' ').map(str::to_owned).collect();
    fields[3] = fields[3].replace('4', "3").replace('5', "6");
    let request = problem(game(&fields.join(" "), ""), moves);
    let line = first_mate(searcher, &request, moves).unwrap_or_else(|| panic!("{board} #{moves}"));
    let key = replies(&board).find(|mv| mv.to_string() == line[0].to_uci(false)).unwrap();
    let (next, length) = (board.make_move_new(key), line.len().div_ceil(2) as u32);
    assert!(replies(&next).len() > 0, "{board}");
    for defence in replies(&next) {
        check_proof(searcher, next.make_move_new(defence), length - 1, checked);
    }
    checked.insert(board.get_hash(), length);
}

/// Whether the study search gets down to a mate in `moves`, which must then stand the check.
fn finds_a_true_mate(position: Position, moves: u32, nodes: u64) -> bool {
    let mut searcher = Searcher::new();
    searcher.set_hash(64).unwrap();
    let mut request = Request::new(Game::new(position), Limits::nodes(nodes));
    request.algorithm = Algorithm::Study;
    let Some(line) = first_mate(&mut searcher, &request, moves) else { return false };
    let (board, length) = (position.to_string().parse().unwrap(), line.len().div_ceil(2) as u32);
    check_proof(&mut searcher, board, length, &mut HashMap::new());
    true
}

const LASKER: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ";

#[test]
fn a_long_mate_is_found_long_before_it_could_be_proved_shortest() {
    let mut request = problem(game(LASKER, ""), 7);
    request.limits.nodes = Some(200_000);
    assert_eq!(prove(&mut Searcher::new(), &request).0.score().mate_in(), Some(7));
    assert!(finds_a_true_mate(*request.game.position(), 7, 1_000_000));
}

#[test]
#[ignore = "takes minutes"]
fn plasketts_study_is_a_mate_in_fifteen() {
    for top in ["8/3P3k/n2K3p/2p1n3", "7n/3P3k/n2K3p/2p5"] {
        let position = format!("{top}/1b4N1/2p1p1P1/8/3B4 w").parse().unwrap();
        assert!(finds_a_true_mate(position, 15, 20_000_000), "{position}");
    }
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn published_long_mates_hold_against_every_defence() {
    let records = epd::Reader::open(data("suites/mates.epd")).unwrap().flatten();
    let found =
        records.skip(500).step_by(80).filter(|it| finds_a_true_mate(it.position, 50, 30_000));
    assert!(found.count() >= 10);
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn published_short_mates_have_their_published_length() {
    let games = starts::Reader::open(data("pgn/mate_in_2.pgn")).unwrap();
    let mut problems: Vec<_> = games.flatten().map(|start| (start.position, 2)).collect();
    for record in epd::Reader::open(data("suites/mates.epd")).unwrap().flatten() {
        let moves: u32 = record.text("bm").unwrap().trim_start_matches('#').parse().unwrap_or(0);
        problems.extend((1..=4).contains(&moves).then_some((record.position, moves)));
    }
    assert!(problems.len() > 200, "{}", problems.len());
    let mut searcher = Searcher::new();
    for (position, moves) in problems {
        let (report, proof) = prove(&mut searcher, &problem(Game::new(position), moves + 1));
        assert_eq!(
            (report.score().mate_in(), proof.attack),
            (Some(moves as i32), moves),
            "{position}"
        );
    }
}
