//! Proofs against the endgame tables, and proofs that rest on them.

use std::fs;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, PositionError};
use shakmaty_syzygy::{AmbiguousWdl, Tablebase};
use trebuchet_movegen::{Game, Position};
use trebuchet_search::{Control, Event, Limits, Request, Searcher};
use trebuchet_study::{AnalysisRoot, Solution, SolveOptions};

use super::consistency::{
    arrange, in_session, possible_results, random_position, solve, solve_at_random,
};
use super::list;
use crate::support::{copy_tables, data, run};

/// The sound tables, read by the library alone.
struct Oracle(Tablebase<Chess>);

impl Oracle {
    fn new() -> Self {
        let mut tables = Tablebase::new();
        tables.add_directory(data("syzygy")).expect("the data is there");
        Self(tables)
    }

    /// The results for the side to move that the tables allow.
    fn results(&self, position: &Position) -> &'static [&'static str] {
        let fen: Fen = position.to_string().parse().unwrap();
        let chess = fen.into_position(CastlingMode::Standard);
        let chess = chess.or_else(PositionError::ignore_impossible_check).unwrap();
        match self.0.probe_wdl(&chess).unwrap() {
            _ if position.is_checkmate() => &["loss"],
            AmbiguousWdl::Win => &["win"],
            AmbiguousWdl::MaybeWin => &["win", "draw"],
            AmbiguousWdl::MaybeLoss => &["loss", "draw"],
            AmbiguousWdl::Loss => &["loss"],
            _ => &["draw"],
        }
    }

    /// Checks the bounds and the key of a proved win, and tells whether there was a proof.
    fn check(&self, position: &Position, solution: &Value) -> bool {
        let (is_proved, result) =
            (solution["proved"] == true, solution["result"].as_str().unwrap());
        let is_possible = |truth| possible_results(solution).contains(truth);
        assert!(self.results(position).iter().any(is_possible), "{solution}");
        let keys = list(&solution["second_solutions"]).iter().chain([&solution["main_line"]]);
        for line in keys.filter(|_| is_proved && result == "win") {
            let mv = position.parse_uci(line["uci"][0].as_str().unwrap()).unwrap();
            assert!(self.results(&position.play(mv)).contains(&"loss"), "{line} in {solution}");
        }
        is_proved
    }
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn every_proof_on_four_pieces_agrees_with_the_tables() {
    let (oracle, folder) = (Oracle::new(), data("syzygy"));
    for (tables, nodes, least_proofs) in [(None, 100_000, 30), (Some(folder.as_path()), 2000, 300)]
    {
        let (mut random, mut proofs) = (StdRng::seed_from_u64(2013), 0);
        in_session(tables, |session| {
            for round in 0..300 {
                // A search proves only mates, and these are where it finds them.
                let letters = [b"KQRk", b"KQkp", b"KRRk", b"KQkn"].choose(&mut random).unwrap();
                let heavy = arrange(&mut random, *letters).filter(|_| round % 2 == 0);
                let position = heavy.unwrap_or_else(|| random_position(&mut random, 4));
                let solution = solve_at_random(session, position, nodes, &mut random);
                proofs += usize::from(oracle.check(&position, &solution));
            }
        });
        assert!(proofs >= least_proofs, "{proofs}");
    }
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn no_flipped_bit_yields_a_false_proof() {
    let (oracle, mut random) = (Oracle::new(), StdRng::seed_from_u64(6288));
    let folder = tempfile::tempdir().unwrap();
    copy_tables(folder.path(), |_| true);
    let mut paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    for _ in 0..200 {
        let path = paths.choose(&mut random).unwrap();
        let sound = fs::read(path).unwrap();
        let mut damaged = sound.clone();
        damaged[random.random_range(0..sound.len())] ^= 1 << random.random_range(0..8);
        fs::write(path, damaged).unwrap();

        let (white, black) = path.file_stem().unwrap().to_str().unwrap().split_once('v').unwrap();
        let letters = format!("{white}{}", black.to_lowercase());
        let position = (0..1000).find_map(|_| arrange(&mut random, letters.as_bytes()));
        in_session(Some(folder.path()), |session| {
            // A lone minor piece has no position in which the game goes on.
            if let Some(position) = position {
                let options = SolveOptions::new(Limits::nodes(2000));
                oracle.check(&position, &solve(session, position, &options));
            }
            let problems = session.take_warnings();
            assert!(problems[0].contains(path.to_str().unwrap()), "{problems:?}");
        });
        fs::write(path, sound).unwrap();
    }
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn no_side_that_wins_by_the_tables_is_held_by_a_proved_set() {
    let (oracle, mut random, mut searcher) =
        (Oracle::new(), StdRng::seed_from_u64(1906), Searcher::new());
    let (mut proofs, mut wins) = (0, 0);
    for round in 0..300 {
        let letters = [b"KPkp", b"KPkb", b"KPkn", b"KBPk", b"KPPk", b"KRkq"][round % 6];
        let Some(position) = arrange(&mut random, letters) else { continue };
        let mut request =
            Request::new(Game::new(position.with_fresh_clock()), Limits::nodes(30_000));
        request.closed_set = true;
        let is_won = oracle.results(request.game.position()) == ["win"];
        wins += usize::from(is_won);
        searcher.search(&request, &Control::new(), |event| {
            if matches!(event, Event::ClosedSet(set) if set.is_proved) {
                assert!(!is_won, "{position}");
                proofs += 1;
            }
        });
    }
    assert!(proofs >= 20 && wins >= 20, "{proofs} proofs, {wins} wins");
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_damaged_table_is_named_and_proves_nothing_however_large() {
    for padding in [0, 9 << 20] {
        let folder = tempfile::tempdir().unwrap();
        copy_tables(folder.path(), |name| name.len() == "KPvK.rtbw".len());
        let path = folder.path().join("KPvK.rtbw");
        let mut bytes = fs::read(&path).unwrap();
        bytes[6288] ^= 0x10;
        bytes.resize(bytes.len() + padding, 0);
        fs::write(&path, bytes).unwrap();

        let damaged = folder.path().to_str().unwrap();
        let solve = |more: &[&str]| {
            let fen = "8/4k3/8/1K6/8/8/4P3/8 b";
            let command = ["solve", fen, "--depth", "12", "--hash", "1", "--json", "--syzygy"];
            let output = run(&[&command, more].concat());
            let warnings = String::from_utf8(output.stderr).unwrap();
            assert_eq!(warnings.matches("KPvK is damaged").count(), 1, "{warnings}");
            serde_json::from_slice::<Value>(&output.stdout).unwrap()["positions"][0].take()
        };
        let alone = solve(&[damaged]);
        assert!(alone["result"] == "draw" && alone["proved"] == false, "{alone}");
        let with_a_copy = solve(&[data("syzygy").to_str().unwrap(), "--syzygy", damaged]);
        assert!(with_a_copy["result"] == "draw" && with_a_copy["proved"] == true, "{with_a_copy}");
    }
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn at_the_fifty_move_limit_the_tables_agree_with_the_mate_solver() {
    let (mut random, mut results) = (StdRng::seed_from_u64(50), Vec::new());
    // One ply cannot see the mate, so the tables must answer.
    let (by_tables, mut by_mate) =
        (SolveOptions::new(Limits::depth(1)), SolveOptions::new(Limits::default()));
    by_mate.limits.mate = Some(5);
    in_session(Some(&data("syzygy")), |session| {
        for position in std::iter::repeat_with(|| arrange(&mut random, b"KQk")).flatten().take(40) {
            let mut setup = position.to_setup();
            for clock in 91..=94 {
                setup.halfmove_clock = clock;
                let position = Position::try_from(&setup).unwrap();
                let root = AnalysisRoot::new(Game::new(position));
                let mate = Solution::new(session, root, &by_mate);
                let is_mate = serde_json::to_value(mate).unwrap()["mate_in"].is_number();
                let solution = solve(session, position, &by_tables);
                let is_draw = solution["result"] == "draw";
                assert!(solution["proved"] == true && is_draw != is_mate, "{solution}");
                results.push(is_draw);
            }
        }
    });
    assert!(results.contains(&true) && results.contains(&false));
}
