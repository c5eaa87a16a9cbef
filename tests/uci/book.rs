//! Polyglot books.

use super::client::{Uci, mentions, with_each_search};
use crate::support::{TemporaryFile, file_with};

/// The keys that the format's description gives for the start, and for the position after 1.e4.
const START: u64 = 0x463b_9618_1691_fc9c;
const AFTER_E4: u64 = 0x823c_9b50_fd11_4196;
/// The key that python-chess gives after `PINNED_MOVES`, where exd6 would expose the king.
const PINNED: u64 = 0xee1e_6f8e_b6ee_b743;
const PINNED_MOVES: &str = "e2e4 e7e5 d2d4 e5d4 e4e5 d8e7 g1f3 d7d5";

/// Moves that no search would choose, an illegal one, and one without weight.
fn book() -> TemporaryFile {
    let entries = [
        (START, "a2a3", 1),
        (START, "h2h4", 3),
        (START, "e2e5", 900),
        (START, "g2g4", 0),
        (AFTER_E4, "f7f6", 1),
        (PINNED, "h1g1", 1),
    ];
    let bytes = entries.into_iter().flat_map(|(key, mv, weight): (u64, &str, u16)| {
        let square = |name: &[u8]| u16::from(name[0] - b'a' + 8 * (name[1] - b'1'));
        let mv = square(mv.as_bytes()) << 6 | square(&mv.as_bytes()[2..]);
        [&key.to_be_bytes()[..], &mv.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
    });
    file_with(" a book.bin", bytes.collect::<Vec<_>>())
}

#[test]
fn moves_are_drawn_by_weight_and_a_seed_repeats_them() {
    let book = book();
    let draws = |seed: u32| {
        let mut uci = Uci::start();
        uci.set("OwnBook", true);
        uci.set("Seed", seed);
        assert_eq!(uci.set("BookFile", book.name()), [""; 0]);
        (0..100).map(|_| uci.go("wtime 9000000").best().to_owned()).collect::<Vec<_>>()
    };
    let moves = draws(1);
    let count = |mv: &str| moves.iter().filter(|drawn| *drawn == mv).count();
    assert_eq!(count("a2a3") + count("h2h4"), 100);
    assert!((60..90).contains(&count("h2h4")));
    assert_eq!(draws(1), moves);
    assert_ne!(draws(2), moves);
}

#[test]
fn the_book_is_off_by_default_and_in_analysis() {
    let book = book();
    with_each_search(|uci| {
        uci.set("BookFile", book.name());
        uci.position("startpos moves e2e4");
        assert_ne!(uci.go("depth 4").best(), "f7f6");
        uci.set("OwnBook", true);
        assert_eq!(uci.go("depth 4").best(), "f7f6");
        assert_eq!(uci.go("depth 4 searchmoves e7e5").best(), "e7e5");
        uci.send("go depth 4 infinite");
        uci.read_until("info depth 4");
        assert!(!uci.ask("stop", "bestmove").last().unwrap().starts_with("bestmove f7f6"));
        for (option, on, off) in [("MultiPV", 2, 1), ("UCI_AnalyseMode", 1, 0)] {
            uci.set(option, on);
            assert_ne!(uci.go("depth 4").best(), "f7f6");
            uci.set(option, off);
        }
        assert_ne!(uci.position("startpos moves d2d4").go("depth 2").best(), "0000");
    });
}

#[test]
fn the_key_counts_an_en_passant_capture_that_is_illegal() {
    let (book, mut uci) = (book(), Uci::start());
    uci.set("OwnBook", true);
    uci.set("BookFile", book.name());
    let mut best = |position: &str| uci.position(position).go("depth 4").best().to_owned();
    let fen = "rnb1kbnr/ppp1qppp/8/3pP3/3p4/5N2/PPP2PPP/RNBQKB1R w KQkq";
    assert_eq!(best(&format!("startpos moves {PINNED_MOVES}")), "h1g1");
    assert_eq!(best(&format!("{fen} d6 0 5")), "h1g1");
    assert_ne!(best(&format!("{fen} - 0 5")), "h1g1");
}

#[test]
fn a_missing_or_foreign_book_is_explained_and_play_goes_on() {
    let mut uci = Uci::start();
    uci.set("OwnBook", true);
    assert!(mentions(&uci.set("BookFile", "no such book.bin"), "no such book.bin"));
    for content in [&b""[..], b"1. e4 e5", b"[White \"Morphy\"][Black \"Allies\"]"] {
        assert!(mentions(
            &uci.set("BookFile", file_with(".bin", content).name()),
            "not a Polyglot book"
        ));
    }
    assert_ne!(uci.go("depth 2").best(), "0000");
}

#[test]
fn a_book_outlasts_a_bad_path_but_not_an_empty_one() {
    let (book, mut uci) = (book(), Uci::start());
    uci.set("OwnBook", true);
    uci.set("BookFile", book.name());
    uci.position("startpos moves e2e4");
    uci.set("BookFile", "no such book.bin");
    assert_eq!(uci.go("depth 4").best(), "f7f6");
    uci.set("BookFile", "<empty>");
    assert_ne!(uci.go("depth 4").best(), "f7f6");
}
