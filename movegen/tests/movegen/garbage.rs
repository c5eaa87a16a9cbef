//! Whatever a parser is fed, it returns an error or something sound.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use trebuchet_movegen::Position;
use trebuchet_movegen::notation::pgn::marks;
use trebuchet_movegen::notation::text::Lines;
use trebuchet_movegen::notation::{epd, pgn, starts};

use crate::samples::{KIWIPETE, lines, position};

const EPD: &str = "1r1k3r/8/8/3pP3/8/8/8/1R1K3R w HBhb d6 bm O-O; id \"a;b\"; hmvc 3;\n";
const PGN: &str = "[White \"a\\\"\"]\n[FEN \"1k6/4P3/8/8/8/8/8/4K2R w K -\"]\n\n\
                   1. e8(Q)+! {b} (1. O-O $2 -- (1... Ka7)) Ka7 ; c\n2. Rh7+ 1-0\n";

const PIECES: &[&str] = &[
    "",
    " ",
    "\n",
    "\r",
    "\0",
    "(",
    ")",
    "(Q",
    "{",
    "}",
    "[",
    "]",
    "\"",
    "“",
    "\\",
    ";",
    "$",
    "%",
    "#",
    "*",
    ".",
    "…",
    "-",
    "–",
    "/",
    "!",
    "?",
    "0",
    "1",
    "8",
    "99999999999999999999",
    "é",
    "♘",
    "K",
    "k",
    "p",
    "x",
    "e4",
    "=",
    "[%trebuchet ",
    "\u{200b}",
];

/// One of `originals`, with a few stretches replaced.
fn damaged(originals: &'static [&str]) -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..3_usize, select(PIECES)), 0..6);
    (select(originals), edits).prop_map(|(original, edits)| {
        let mut signs: Vec<char> = original.chars().collect();
        for (place, length, piece) in edits {
            let start = place.index(signs.len() + 1);
            signs.splice(start..signs.len().min(start + length), piece.chars());
        }
        signs.into_iter().collect()
    })
}

fn junk() -> impl Strategy<Value = String> {
    prop_oneof![
        ".{0,30}",
        prop::collection::vec(select(PIECES), 0..30).prop_map(|pieces| pieces.concat())
    ]
}

fn assert_sound(read: &Position) {
    assert_eq!(position(&read.to_string()), *read);
    for mv in read.legal_moves() {
        assert_eq!(position(&read.play(mv).to_string()), read.play(mv));
    }
}

fn unmarked(record: pgn::Record) -> pgn::Record {
    record.source.unmarked().unwrap_or(record)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1950),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_fen_that_is_accepted_can_be_played(text in prop_oneof![damaged(&[KIWIPETE]), junk()]) {
        text.parse().iter().for_each(assert_sound);
    }

    #[test]
    fn a_move_that_is_accepted_is_legal(text in prop_oneof![damaged(&["Nxf7+", "O-O", "e1g1", "a2a4q"]), junk()]) {
        let position = position(KIWIPETE);
        for mv in position.parse_san(&text).into_iter().chain(position.parse_uci(&text)) {
            prop_assert!(position.is_legal(mv));
        }
    }

    #[test]
    fn every_epd_line_is_a_record_or_an_error(text in prop_oneof![damaged(&[EPD]), junk()]) {
        let records: Vec<_> = epd::Reader::new(lines(&text)).collect();
        let content = lines(&text).filter(|line| !line.as_ref().is_ok_and(|it| it.is_blank_or_comment()));
        prop_assert_eq!(records.len(), content.count());
        records.iter().flatten().for_each(|record| assert_sound(&record.position));
    }

    #[test]
    fn a_game_that_is_accepted_survives_being_written(text in prop_oneof![damaged(&[PGN]), junk()]) {
        for record in pgn::Reader::new(lines(&text)).flatten() {
            let again: Vec<_> = pgn::Reader::new(lines(record.game.to_string())).collect();
            prop_assert_eq!(again.len(), 1);
            prop_assert!(again[0].clone()?.game.moves().eq(record.game.moves()));
        }
    }

    #[test]
    fn marks_can_be_added_to_any_game_and_taken_out_again(text in damaged(&[PGN])) {
        for record in pgn::Reader::new(lines(&text)).flatten() {
            let pgn::Record { game, source, .. } = unmarked(record);
            let Some(mv) = game.moves().next() else { continue };
            let mut line = pgn::Variation::from_iter([mv]);
            marks::claim(&mut line, game.start, "engine line");
            let mut ply = pgn::Ply::new(mv).with_comment(marks::comment(Some("1.00"), Some(4), &[]));
            (ply.nags, ply.variations) = (vec![4], vec![line]);
            let mut additions = pgn::Additions::default();
            let before = source.with(&game, &additions);
            additions.plies.push((0, game.start, ply));
            let marked = source.with(&game, &additions);
            let again = unmarked(pgn::Reader::new(lines(&marked)).next().unwrap()?);
            let after = again.source.with(&game, &pgn::Additions::default());
            prop_assert!(marked.contains("engine line"));
            prop_assert_eq!(after.trim_end(), before.trim_end(), "{}", marked);
        }
    }

    #[test]
    fn any_text_survives_as_a_tag_or_a_comment(text in junk()) {
        let mut game = pgn::Game::new(Position::start());
        game.set_tag("White", &text);
        game.set_tag(&format!("Own{text}"), "value");
        game.main_line = Position::start().parse_san("e4").into_iter().collect();
        game.main_line.comment = text.repeat(5);
        let read = pgn::Reader::new(lines(game.to_string())).next().unwrap()?.game;
        prop_assert!(read.moves().eq(game.moves()));
        let visible = |text: &str| text.replace(|sign: char| !sign.is_ascii_graphic(), "");
        prop_assert_eq!(read.tag("White").map(visible), Some(visible(&text)));
        let written = game.main_line.comment.replace('{', "(").replace('}', ")");
        prop_assert_eq!(visible(&read.main_line.comment), visible(&written));
    }

    #[test]
    fn random_bytes_hold_no_position(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        if let Ok(lines) = Lines::new("noise", std::io::Cursor::new(bytes)) {
            prop_assert_eq!(starts::Reader::new(lines).flatten().count(), 0);
        }
    }
}
