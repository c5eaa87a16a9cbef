//! PGN and EPD with the habits and slips of the people and programs that save them.

use trebuchet_movegen::notation::pgn::{GameResult, Reader, Record};
use trebuchet_movegen::notation::{epd, starts};
use trebuchet_movegen::{Color, Position};

use crate::samples::lines;

const SPANISH: &str = "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6";

fn records(bytes: impl AsRef<[u8]>) -> Vec<Record> {
    Reader::new(lines(bytes)).map(Result::unwrap).collect()
}

fn record(bytes: impl AsRef<[u8]>) -> Record {
    let mut records = records(bytes);
    assert_eq!(records.len(), 1);
    records.remove(0)
}

fn main_line(record: &Record) -> String {
    record.game.start.san_line(&record.game.moves().collect::<Vec<_>>())
}

fn errors(bytes: impl AsRef<[u8]>) -> Vec<String> {
    Reader::new(lines(bytes)).map(|record| record.unwrap_err().to_string()).collect()
}

#[test]
fn every_sign_is_an_annotation_apart_attached_or_in_a_run() {
    let games = records(include_bytes!("cases/glyphs.pgn"));
    assert_eq!(games.iter().map(main_line).collect::<Vec<_>>(), [SPANISH; 6]);
    assert_eq!(games[0].game.main_line.plies[3].nags, [6, 16, 40]);

    let signs = "!!! ‼ ⁈ □ = ∞ ⩲ ⩱ ± ∓ +− −+ +-- =/∞ ⯹ ⨀ ⊙ ○ ⟳ ↻ ↑ → ⇆ ⇄ ⇔ ⇗ ⊞ ⟫ ⟪ » « × ⊥ ⨁ Δ ∆ ∇ ⌓ \
                 ≤ < >= -> <-> |^ ~ ~/= ² ³ µ ÷ © ƒ ‚ „ ™ ¹ ‡ \u{e00a} N TN RR zz ch (!) (+) (D) [#] [] $300";
    for sign in signs.split(' ') {
        for marked in [format!("Nc6 {sign}"), format!("Nc6{sign}"), format!("Nc6?!{sign}±")] {
            let read = record(format!("1. e4 e5 2. Nf3 {marked} 3. Bb5 a6 *"));
            assert_eq!((main_line(&read).as_str(), &read.warnings), (SPANISH, &vec![]), "{marked}");
        }
    }
}

#[test]
fn signs_may_come_before_a_move_or_its_number() {
    let read =
        record("1. e4 e5 (⌓1...c5) (¹1...e6 Δd4) (≤ 1...a6) (RR 1...d6) 2. ⌓Nf3 Nc6 3. Bb5 a6");
    assert_eq!((main_line(&read).as_str(), &read.warnings), (SPANISH, &vec![]));
    let lengths = read.game.main_line.plies[1].variations.iter().map(|line| line.plies.len());
    assert_eq!(lengths.collect::<Vec<_>>(), [1, 2, 1, 1]);
}

#[test]
fn a_check_a_novelty_and_a_knight_are_told_apart() {
    let read = record("[FEN \"8/4P1k1/8/8/8/8/8/R3K3 w Q\"] 1. e8N++- Kg6N 2. O-O-O!N");
    assert_eq!(main_line(&read), "1.e8=N+ Kg6 2.O-O-O");
    let glyphs = read.game.main_line.plies.iter().map(|ply| ply.nags.as_slice());
    assert_eq!(glyphs.collect::<Vec<_>>(), [&[18][..], &[146], &[1, 146]]);
    assert!(errors("1. e4 e5 2. N f3")[0].ends_with("`N` is not a move"));
}

#[test]
fn en_passant_is_marked_in_any_spelling() {
    for mark in [" e.p", "e.p", " e.p.", "e.p.!", " ep", " ep.", " e. p.", " E.P.", " (e.p.)"] {
        let read = record(format!("1. e4 a6 2. e5 d5 3. exd6{mark} a5"));
        assert_eq!(main_line(&read), "1.e4 a6 2.e5 d5 3.exd6 a5", "{mark}");
    }
}

#[test]
fn a_slip_beside_the_main_line_leaves_it_whole_with_a_warning() {
    let open = include_str!("cases/open-variation.pgn");
    for (text, warning) in [
        (open, "a variation is never closed"),
        ("1. e4 e5 2. Nf3 (2. f4 exf4 2... Nc6 3. Bb5 (3. Bc4) 3... a6", "where move 2 returns"),
        ("1. e4 e5 (1... c5 2. Nf3 (2. c3 d5) d6 2. Nf3 Nc6 3. Bb5 a6", "where move 2 returns"),
        ("1. e4 e5 2. Nf3 Nc6 (2... d6)) 3. Bb5 a6", "a bracket closes no variation"),
        ("(1. d4) 1. e4 e5 2. Nf3 Nc6 3. Bb5 a6", "before any move"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 {and so on *", "the comment is never closed"),
        ("[White Tal]\n[Black \"b\"]\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6", "`[White Tal]` is not a tag"),
    ] {
        let read = records(format!("{text}\n\n[Event \"next\"]\n1. d4 *"));
        assert_eq!(read.iter().map(main_line).collect::<Vec<_>>(), [SPANISH, "1.d4"], "{text}");
        let [only] = &read[0].warnings[..] else { panic!("{text}: {:?}", read[0].warnings) };
        assert!(only.cause().contains(warning), "{only}");
    }
}

#[test]
fn a_result_ends_a_game_inside_an_unclosed_variation() {
    let read = records("1. e4 e5 (1... c5 0-1\n1. d4 *");
    assert_eq!(read.iter().map(main_line).collect::<Vec<_>>(), ["1.e4 e5", "1.d4"]);
    assert_eq!(read[0].game.result, GameResult::Win(Color::Black));
}

#[test]
fn a_slip_that_hides_moves_or_the_start_is_an_error() {
    for (text, cause) in [
        ("1. e4 {open e5 2. Nf3 {closed} Nc6 3. Bb5", "a comment before move 3 is never closed"),
        ("[FEN 7k/8/8/8/8/8/4P3/K7 w]\n1. e4", "is not a tag"),
        ("[section]", "is not a tag"),
    ] {
        assert!(errors(text)[0].contains(cause), "{text}");
    }
}

#[test]
fn a_game_is_never_parted_from_its_fen() {
    let fen = "4k3/8/8/8/4P3/8/8/4K3 b - e3 0 15";
    let starts = |tag: String| {
        let text = format!("{tag}\n[Result \"*\"]\n\n*\n\n");
        let texts = [text.clone(), format!("[Event \"a\"]\n{text}"), format!("1. e4\n{text}")];
        let games = texts.into_iter().flat_map(|text| Reader::new(lines(text)).flatten());
        let set_up = games.map(|it| it.game).filter(|game| game.tag("Result").is_some());
        set_up.map(|game| game.start).collect::<Vec<_>>()
    };
    let (tag, start) = (format!("[FEN \"{fen}\"]"), fen.parse().unwrap());
    for wrapped in [tag.replace("15", "15\r"), tag.replace(" b", "\nb"), tag.replace("N ", "N: ")] {
        assert_eq!(starts(wrapped), [start; 3]);
    }
    let split = (1..tag.len()).map(|at| format!("{}\n{}", &tag[..at], &tag[at..]));
    let broken = [
        tag.replace(' ', "\n"),
        tag.replace('[', ""),
        tag.replace(']', ""),
        tag.replace('"', ""),
        format!("{tag}\nstray words"),
        format!("{tag}\n[FEN \"{}\"]", Position::start()),
        "[SetUp \"1\"]".into(),
    ];
    for tag in split.chain(broken) {
        assert!(starts(tag.clone()).iter().all(|it| it.key() == start.key()), "{tag}");
    }
}

#[test]
fn a_forfeit_is_neither_a_move_nor_a_result_to_count() {
    const ITALIAN: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5";
    for (tag, end, plies) in [
        ("0-0", "0-0", 6),
        ("*", "0–0 {both absent}", 6),
        ("0-0", "0-0 *", 6),
        ("0-0", "4. 0-0", 7),
        ("0-0", "4. 0-0 0-0", 7),
        ("0-0", "4. d3 Nf6 5. c3 0-0", 9),
        ("*", "4. d3 Nf6 5. c3 0-0", 10),
        ("+:-", "+:-", 6),
        ("--+", "--+", 6),
    ] {
        let read = record(format!("[Result \"{tag}\"]\n\n{ITALIAN} {end}"));
        let (game, last) = (&read.game, read.game.main_line.plies.last().unwrap());
        assert_eq!((game.moves().count(), game.result), (plies, GameResult::Unknown), "{end}");
        assert!(last.nags.is_empty() && read.warnings.is_empty(), "{end}");
    }
}

#[test]
fn only_the_board_settles_results_that_contradict_each_other() {
    for (text, result) in [
        ("[Result \"1/2-1/2\"] 1. e4 e5 0-1", GameResult::Unknown),
        ("[Result \"+:-\"] 1-0", GameResult::Unknown),
        ("[Result \"1-0\"]\n[Result \"0-1\"] 1. e4 *", GameResult::Unknown),
        ("[Result \"0-1\"] 1. f3 e5 2. g4 Qh4# 1-0", GameResult::Win(Color::Black)),
        ("[Result \"1-0\"] 1. f3 e5 2. g4 Qh4# 0-1", GameResult::Win(Color::Black)),
    ] {
        let read = record(text);
        assert_eq!(read.game.result, result, "{text}");
        assert!(read.warnings[0].cause().contains("contradict"), "{text}");
    }
}

#[test]
fn a_game_goes_on_past_a_null_move_and_an_opening_does_not() {
    let start = starts::Reader::new(lines(include_bytes!("cases/null-main.pgn"))).next();
    let start = start.unwrap().unwrap();
    assert_eq!(
        start.game_after(start.plies()).position().to_string(),
        "r1bqkbnr/1ppp1ppp/p1n5/1B2p3/4P3/8/PPPP1PPP/RNBQK1NR w KQkq - 0 4"
    );
    assert_eq!((start.plies(), start.game()), (6, start.game_after(2)));
}

#[test]
fn piece_letters_of_another_language_are_named_as_the_cause() {
    let mut causes = errors(include_bytes!("cases/piece-letters.pgn"));
    assert_eq!(causes.len(), 2);
    for text in [
        "1. e4 e5 2. Cf3",
        "1. e4 e5 2. Pf3",
        "1. e4 e5 2. Кf3",
        "1. e4 e5 2. Кре2",
        "1. e4 e5 2. Re2 De7",
        "[FEN \"7k/P7/8/8/8/8/8/K7 w\"] 1. a8=D+",
    ] {
        causes.extend(errors(text));
    }
    assert!(causes.iter().all(|cause| cause.contains("another language")), "{causes:#?}");
}

#[test]
fn in_a_problem_s_is_the_knight() {
    let read = record("[FEN \"7k/P7/8/8/8/8/8/KS4s1 w\"] 1. Sc3 Sf3 2. a8=S");
    assert_eq!(main_line(&read), "1.Nc3 Nf3 2.a8=N");
}

#[test]
fn a_variant_with_the_ordinary_rules_is_chess_from_its_fen() {
    let wild = include_str!("cases/wild.pgn");
    for name in ["wild/2", "wild/5", "Wild 8a", "w3", "nocastle", "Shuffle Chess", "From Position"]
    {
        let read = record(wild.replace("wild/2", name));
        assert_eq!((main_line(&read).as_str(), read.game.chess960), ("1.e4 e5 2.Nb3 Nb6", false));
    }
    let with_flags = wild.replace("w - -", "w KQkq -");
    assert_eq!(record(&with_flags).game.start, record(wild).game.start);
    assert!(record(with_flags.replace("wild/2", "wild/fr")).game.chess960);
    for name in ["wild/17", "crazyhouse", "Atomic960"] {
        assert!(errors(wild.replace("wild/2", name))[0].contains("neither chess nor Chess960"));
    }
    assert!(errors("[Variant \"wild/2\"] 1. e4")[0].contains("no FEN tag"));
}

#[test]
fn an_operation_survives_stray_punctuation_and_a_missing_semicolon() {
    let read = |line: &str| epd::Reader::new(lines(line)).next().unwrap().unwrap();
    assert_eq!(read(include_str!("cases/stray-dash.epd")).text("id").unwrap(), "sample 41");
    let start = Position::start();
    for operations in [
        "bm e4 c4; – id \"I am one\";",
        "- bm e4 c4; -id: “I am one”",
        "bm e4 c4 id \"I am one\"",
        "bm e4 c4 id I am one",
        "id=\"I am one\", bm e4 c4",
        "bm e4 c4 c1 \"note\"; 41. id I am one",
    ] {
        let record = read(&format!("{start} {operations}"));
        assert_eq!(record.position, start);
        assert_eq!(record.operands("bm").unwrap(), ["e4", "c4"], "{operations}");
        assert_eq!(record.text("id").unwrap(), "I am one", "{operations}");
    }
}

#[test]
fn a_lost_fen_is_refused_even_if_the_moves_fit_the_usual_start() {
    use trebuchet_movegen::notation::pgn::Reader;
    let read = |text: String| Reader::new(lines(text)).next().unwrap();
    for tags in ["[SetUp \"1\"]", "[Event \"x] [FEN \"r5k1/5ppp/8/8/8/8/5PPP/6K1 w - - 0 1\"]"] {
        assert!(read(format!("{tags}\n\n1. h3 *\n")).is_err(), "{tags}");
    }
    assert!(read("[Event \"Open [A] [B]\"]\n\n1. h3 *\n".into()).is_ok());
}

#[test]
fn a_numbered_glyph_needs_no_space_after_it() {
    use trebuchet_movegen::notation::pgn::Reader;
    let game = |text: &str| Reader::new(lines(text)).next().unwrap().unwrap().game;
    assert_eq!(game("1.e4$1e5$14Nf3 *"), game("1. e4 $1 e5 $14 2. Nf3 *"));
}
