//! Reading and writing FEN.

use trebuchet_movegen::Position;

use crate::samples::{mixed, position};

#[test]
fn both_dialects_round_trip() {
    for original in mixed(10_000) {
        assert_eq!(position(&original.to_string()), original);
        assert_eq!(position(&original.to_shredder_fen()), original);
    }
}

#[test]
fn loose_fens_are_read_and_impossible_rights_dropped() {
    for (loose, strict) in [
        ("4k3/8/8/8/8/8/8/4K2R", "4k3/8/8/8/8/8/8/4K2R w - - 0 1"),
        (" 4k3/8/8/8/8/8/8/4K2R/\tB\u{a0}–  — 3 0 ", "4k3/8/8/8/8/8/8/4K2R b - - 3 1"),
        ("4k3/8/8/8/8/8/8/4K2R w KQkq e6", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("4k3/8/8/8/8/8/8/4K1RR w G - 999 7", "4k3/8/8/8/8/8/8/4K1RR w G - 255 7"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"),
        ("4k3/8/8/K2pP2r/8/8/8/8 w - d6", "4k3/8/8/K2pP2r/8/8/8/8 w - - 0 1"),
    ] {
        assert_eq!(position(loose).to_string(), strict);
    }
}

#[test]
fn a_bad_fen_is_refused_with_its_cause() {
    for (fen, cause) in [
        ("", "the FEN is empty"),
        ("8/8/8 w", "the board needs 8 ranks, not 3"),
        ("4k4/8/8/8/8/8/8/4K3", "rank 8 does not have 8 squares"),
        ("4k3/8/8/8/8/8/8/4K2X", "`X` is not a piece in English (KQRBNP)"),
        ("4k3/8/8/8/8/8/8/4K3 x", "`x` is not a side to move (w or b)"),
        ("4k3/8/8/8/8/8/8/4K3 w Z", "`Z` is not a castling right"),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", "`e9` is not an en-passant square"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1", "`-1` is not a halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 x", "`x` is not part of a FEN"),
        ("8/8/8/8/8/8/8/4K3", "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3K3", "White has more than one king"),
        ("P3k3/8/8/8/8/8/8/4K3", "a pawn stands on a8, on the first or last rank"),
        ("R3k3/8/8/8/8/8/8/4K3 w", "Black is in check but is not to move"),
    ] {
        assert_eq!(fen.parse::<Position>().unwrap_err().to_string(), cause);
    }
}
