//! Reading and writing moves.

use trebuchet_movegen::notation::MoveError;

use crate::samples::{KIWIPETE, mixed, position};

const QUEENS: &str = "8/7k/8/8/Q2Q4/8/8/Q3K3 w";
const PROMOTION: &str = "3r3k/4P3/8/2pP4/8/8/8/K7 w - c6";

#[test]
fn every_move_round_trips_in_every_notation() {
    for position in mixed(2000) {
        for mv in position.legal_moves() {
            for text in [position.san(mv), mv.to_uci(true), mv.to_uci(false)] {
                assert_eq!(position.parse_san(&text), Ok(mv), "{text} in {position}");
            }
            for chess960 in [true, false] {
                assert_eq!(position.parse_uci(&mv.to_uci(chess960)), Ok(mv), "{position}");
            }
        }
    }
}

#[test]
fn san_is_written_as_the_standard_asks() {
    for (fen, uci, san) in [
        (KIWIPETE, "e1c1", "O-O-O"),
        (KIWIPETE, "d5e6", "dxe6"),
        (QUEENS, "d4b4", "Qdb4"),
        (QUEENS, "a1a2", "Q1a2"),
        (QUEENS, "a4d1", "Qa4d1"),
        (PROMOTION, "e7d8q", "exd8=Q+"),
        ("7k/8/6K1/8/8/8/8/R7 w", "a1a8", "Ra8#"),
        // The other knight is pinned, so it is no rival.
        ("4r2k/8/8/8/8/8/4N3/1N2K3 w", "b1c3", "Nc3"),
    ] {
        let position = position(fen);
        assert_eq!(position.san(position.parse_uci(uci).unwrap()), san);
    }
}

#[test]
fn moves_are_read_as_people_type_them() {
    for (fen, uci, spellings) in [
        (KIWIPETE, "e1h1", &["0-0", "o-o", "O–O", "O-O+!", "e1-g1"][..]),
        (KIWIPETE, "e5f7", &["Nf7", "♘xf7", "N:f7!?", "Ne5xf7", "nxf7", "e5xf7", "Nxf7 +"]),
        (PROMOTION, "e7e8q", &["e8Q", "e8=q", "e8(Q)", "e8/Q", "e7-e8♕"]),
        (PROMOTION, "d5c6", &["dxc6 e.p.", "dxc6ep", "dc6"]),
    ] {
        for text in spellings {
            assert_eq!(position(fen).parse_san(text).map(|mv| mv.to_uci(true)), Ok(uci.into()));
        }
    }
}

#[test]
fn a_doubtful_move_is_never_guessed() {
    assert_eq!(position(QUEENS).parse_san("Qad1"), Err(MoveError::Ambiguous("Qad1".into())));
    assert_eq!(position(PROMOTION).parse_san("e8"), Err(MoveError::Illegal("e8".into())));
    assert_eq!(position(PROMOTION).parse_san("c6"), Err(MoveError::Illegal("c6".into())));
    assert_eq!(position(KIWIPETE).parse_san("Cf7"), Err(MoveError::ForeignLetter("Cf7".into())));
    assert_eq!(position(KIWIPETE).parse_san("Nf9"), Err(MoveError::Unreadable("Nf9".into())));
}
