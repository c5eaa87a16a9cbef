//! Reading EPD, and starts from either kind of file.

use trebuchet_movegen::Position;
use trebuchet_movegen::notation::{epd, starts};

use crate::samples::{lines, position};

const BOARD: &str = "7k/8/6K1/8/8/8/8/R7";

fn record(line: &str) -> epd::Record {
    epd::Reader::new(lines(line)).next().unwrap().unwrap()
}

#[test]
fn operations_are_read_however_loosely_they_are_written() {
    for rest in [
        "w - - bm Ra8 Kf7; id \"mate in one\";",
        "w - - 0 1 ; bm Ra8 Kf7;id mate in one",
        "w - -;; BM\tRa8  Kf7 ; id “mate in one”",
        "w – – 0 1 id \"mate in one\"; bm Ra8 Kf7",
        "w bm Ra8 Kf7; id \"mate in one;",
    ] {
        let record = record(&format!("{BOARD} {rest}"));
        assert_eq!(record.position, position(BOARD));
        assert_eq!(record.operands("bm").unwrap(), ["Ra8", "Kf7"], "{rest}");
        assert_eq!(record.text("id").unwrap(), "mate in one", "{rest}");
    }
}

#[test]
fn a_semicolon_in_quotes_is_text() {
    let record = record(&format!("{BOARD} w - - c0 \"a; bm “b”\"; noop;"));
    assert_eq!(record.operands("c0").unwrap(), ["a; bm “b”"]);
    assert_eq!(record.operations.len(), 2);
}

#[test]
fn a_goal_is_found_without_the_semicolons_around_it() {
    let record = record(&format!("{BOARD} w - - id \"x\" wdl -2 c0 a draw;"));
    assert_eq!(record.operands("wdl").unwrap(), ["-2"]);
    assert_eq!(record.operands("c0").unwrap(), ["a", "draw"]);
}

#[test]
fn counters_come_from_the_fields_or_the_operations() {
    for rest in ["w - - 12 40", "w - -12 40", "w - - hmvc 12; fmvn 40;", "w - - 12 40 hmvc 3;"] {
        assert_eq!(
            record(&format!("{BOARD} {rest}")).position.to_string(),
            format!("{BOARD} w - - 12 40")
        );
    }
}

#[test]
fn a_bad_record_is_named_and_the_rest_are_used() {
    let file =
        format!("# title\n\n{BOARD} w\n{BOARD} w KQxq - bm Ra8;\nwords\n  // note\n{BOARD} b");
    let read = epd::Reader::new(lines(file))
        .map(|record| record.map(|record| record.line).map_err(|error| error.to_string()));
    let expected = [
        Ok(3),
        Err("file:4: `x` is not a castling right".into()),
        Err("file:5: the board needs 8 ranks, not 1".into()),
        Ok(7),
    ];
    assert_eq!(read.collect::<Vec<_>>(), expected);
}

#[test]
fn stale_flags_do_not_become_chess960_castling() {
    for (board, kept) in [
        ("r4rk1/pppq1ppp/8/8/8/8/PPPQ1PPP/R4RK1", "-"),
        ("3rk2r/pppq1ppp/8/8/8/8/PPPQ1PPP/3RK2R", "Kk"),
        ("rnbqkbnr/pppp1ppp/8/8/8/8/PPPP1PPP/RNBK1BNR", "kq"),
        ("r3k2r/8/8/8/8/8/PP1PPPPP/RB1K3R", "kq"),
    ] {
        let record = record(&format!("{board} w KQkq -"));
        assert_eq!(record.position.to_string(), format!("{board} w {kept} - 0 1"));
        assert_eq!((record.chess960, record.warnings.len()), (false, 1));
    }
}

#[test]
fn every_chess960_start_keeps_its_rights_in_both_dialects() {
    for white in 0..960 {
        for start in [white, 959 - white].map(|black| Position::chess960(white, black)) {
            for fen in [start.to_string(), start.to_shredder_fen()] {
                let record = record(&fen);
                assert_eq!(
                    (record.position, record.chess960),
                    (start, start.has_chess960_castling())
                );
            }
        }
    }
}

#[test]
fn later_chess960_positions_keep_their_rights_if_shown_named_or_declared() {
    let walled_in_bishop = "br1k3r/pp6/8/8/8/8/PP6/BR1K3R w KQkq - 0 9";
    assert_eq!(record(walled_in_bishop).position.to_string(), walled_in_bishop);

    let open = "1r1k3r/8/8/8/8/8/8/1R1K3R w KQkq - 0 9";
    assert_eq!(record(&open.replace("KQkq", "HBhb")).position.to_string(), open);
    let declared = epd::Reader::new(lines(open)).chess960(true).next().unwrap().unwrap();
    assert_eq!((declared.position.to_string(), declared.warnings), (open.into(), vec![]));
}

#[test]
fn starts_come_from_either_kind_of_file() {
    let after = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
    for file in [
        format!("% openings\n{after}\n{after}"),
        "\n[Event \"a\"]\n1. e4 (1. d4) e5 *\n[Event \"b\"]\n1. e4 e5".into(),
        "1.e4 e5\n1.e4 e5 2.-- d5".into(),
    ] {
        let starts = starts::Reader::new(lines(&file));
        let reached: Vec<_> =
            starts.map(|start| start.unwrap().game().position().to_string()).collect();
        assert_eq!(reached, [after, after], "{file}");
    }
}
