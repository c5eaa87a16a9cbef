//! The tree of a problem, against a brute force on another move generator.

use std::collections::{BTreeSet, HashMap};

use chess::{Board, BoardStatus, ChessMove, MoveGen};
use serde_json::Value;

use super::{LOYD, MORPHY, list};
use crate::support::{data, file_with, json};

/// Each move of a tree, written with the moves that lead to it and with its marks.
type Paths = BTreeSet<String>;

#[derive(Default)]
struct BruteForce {
    known: HashMap<(Board, u64), bool>,
    paths: Paths,
}

impl BruteForce {
    /// Whether the side to move is mated by `moves` more moves of the other.
    fn is_mated(&mut self, board: Board, moves: u64) -> bool {
        if moves == 0 {
            return board.checkers().0 != 0 && board.status() == BoardStatus::Checkmate;
        }
        board.status() != BoardStatus::Stalemate
            && MoveGen::new_legal(&board).all(|mv| self.can_mate(board.make_move_new(mv), moves))
    }

    fn can_mate(&mut self, board: Board, moves: u64) -> bool {
        if let Some(&known) = self.known.get(&(board, moves)) {
            return known;
        }
        let mates = moves > 1 && self.can_mate(board, moves - 1)
            || MoveGen::new_legal(&board)
                .any(|mv| self.is_mated(board.make_move_new(mv), moves - 1));
        self.known.insert((board, moves), mates);
        mates
    }

    /// Every move that mates within `moves`, with its length.
    fn mates(&mut self, board: Board, moves: u64) -> Vec<(ChessMove, u64)> {
        let mut length = |mv| (1..=moves).find(|it| self.is_mated(board.make_move_new(mv), it - 1));
        MoveGen::new_legal(&board).filter_map(|mv| Some((mv, length(mv)?))).collect()
    }

    /// Adds the `mates` of a position in which `left` moves are left, and the play after them.
    fn add(&mut self, path: &str, board: Board, mates: &[(ChessMove, u64)], left: u64) {
        let (quickest, is_key) = (mates.iter().map(|mate| mate.1).min(), path.is_empty());
        for &(mv, length) in mates {
            let (path, board) = (format!("{path} {mv}"), board.make_move_new(mv));
            let mate_in = path.matches(' ').count() as u64 / 2 + length;
            self.paths.insert(format!("{path} #{mate_in} short={}", !is_key && length < left));
            if length == 1 || !is_key && Some(length) != quickest {
                continue;
            }
            let mut threats = Vec::new();
            if let Some(passed) = board.null_move() {
                threats = self.mates(passed, length - 1);
                self.add(&format!("{path} threat"), passed, &threats, length - 1);
                self.paths.extend(threats.is_empty().then(|| format!("{path} zugzwang")));
            }
            for reply in MoveGen::new_legal(&board) {
                let board = board.make_move_new(reply);
                let mates = self.mates(board, length - 1);
                let is_stopped = |&(threat, moves): &_| {
                    !mates.iter().any(|&(mv, length)| mv == threat && length <= moves)
                };
                if threats.is_empty() || threats.iter().any(is_stopped) {
                    self.add(&format!("{path} {reply}"), board, &mates, length - 1);
                }
            }
        }
    }
}

fn add_reported(paths: &mut Paths, path: &str, attacks: &Value) {
    for attack in list(attacks) {
        let path = format!("{path} {}", attack["uci"].as_str().unwrap());
        assert!(paths.insert(format!("{path} #{} short={}", attack["mate_in"], attack["short"])));
        paths.extend((attack["zugzwang"] == true).then(|| format!("{path} zugzwang")));
        add_reported(paths, &format!("{path} threat"), &attack["threats"]);
        for defence in list(&attack["defences"]) {
            let continuations = &defence["continuations"];
            let mut duals = list(continuations).iter().enumerate();
            assert!(duals.all(|(index, it)| it["dual"] == (index > 0)), "{defence}");
            add_reported(
                paths,
                &format!("{path} {}", defence["uci"].as_str().unwrap()),
                continuations,
            );
        }
    }
}

/// Compares the tree and the refutations of each problem, and returns the entries of all the trees.
fn compare(records: &[&str]) -> usize {
    let file = file_with(".epd", records.join("\n"));
    let document = json(&["solve", file.name(), "--hash", "16", "--time", "3600"]);
    assert_eq!(list(&document["positions"]).len(), records.len());
    let compare = |solution: &Value| {
        let fen = solution["fen"].as_str().unwrap();
        let moves = solution["stipulation"].as_str().unwrap()[1..].parse().unwrap();
        let (board, mut force) = (fen.parse().unwrap(), BruteForce::default());
        let (keys, mut reported) = (force.mates(board, moves), Paths::new());
        force.add("", board, &keys, moves);
        add_reported(&mut reported, "", &solution["tree"]);
        let differences = Vec::from_iter(force.paths.symmetric_difference(&reported).take(10));
        assert!(differences.is_empty(), "{fen}: {differences:?} {}", solution["remarks"]);
        assert_eq!(solution["tree_complete"], !keys.is_empty(), "{fen}");
        for attempt in list(&solution["tries"]) {
            let board = board.make_move_new(attempt["uci"][0].as_str().unwrap().parse().unwrap());
            let replies = MoveGen::new_legal(&board);
            let refutations =
                replies.filter(|&it| !force.can_mate(board.make_move_new(it), moves - 1));
            let named = list(&attempt["refutations"]).iter().map(|it| it.as_str().unwrap().into());
            assert_eq!(Paths::from_iter(refutations.map(|it| it.to_string())), named.collect());
        }
        reported.len()
    };
    list(&document["positions"]).iter().map(compare).sum()
}

#[test]
fn a_tree_has_what_brute_force_finds() {
    let (morphy, loyd) = (format!("{MORPHY} dm 2"), format!("{LOYD} dm 3"));
    let (cooked, none) = ("7k/8/5K2/8/8/8/8/R7 w dm 3", "7k/8/8/8/5K2/8/8/R7 w dm 2");
    assert!(compare(&[&morphy, &loyd, cooked, none]) > 100);
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn the_trees_of_published_moremovers_have_what_brute_force_finds() {
    let text = std::fs::read_to_string(data("suites/moremovers.epd")).unwrap();
    for (stipulation, count) in [("dm 3;", 100), ("dm 4;", 20)] {
        let records =
            Vec::from_iter(text.lines().filter(|it| it.contains(stipulation)).take(count));
        assert_eq!(records.len(), count);
        eprintln!("{stipulation} {count} trees with {} entries agree", compare(&records));
    }
}
