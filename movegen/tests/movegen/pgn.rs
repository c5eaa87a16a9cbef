//! Reading and writing PGN.

use trebuchet_movegen::notation::pgn::{Game, GameResult, MAX_DEPTH, Ply, Reader, Variation};
use trebuchet_movegen::{Color, Position};

use crate::samples::{games, lines, position};

fn game(text: &str) -> Game {
    let mut records: Vec<_> = Reader::new(lines(text)).map(Result::unwrap).collect();
    assert_eq!((records.len(), &records[0].warnings), (1, &vec![]), "{text}");
    records.remove(0).game
}

fn movetext(game: &Game) -> String {
    game.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

/// Each record's movetext, or its error.
fn outline(text: &str) -> Vec<String> {
    let records = Reader::new(lines(text));
    records
        .map(|record| {
            record.map_or_else(|error| error.to_string(), |record| movetext(&record.game))
        })
        .collect()
}

#[test]
fn annotations_are_kept_where_they_stand() {
    let game = game(
        "[White \"A \\\"B\\\" \\\\\"] [Black \"says \"hi\"\"]\n\n[Site \"C:\\\"]\n\
         {intro} 1.e4! $14 {one\n[%clk 0:01]} {two} (1.d4 d5 (1...Nf6 2.c4)(1...f5)) ({or} 1.c4 *)\n\
         % escaped\n1...e5 ; to the end\n2.-- Nc6 +- 1-0 {after}",
    );
    let tags = ["white", "Black", "Site"].map(|name| game.tag(name).unwrap());
    assert_eq!(tags, ["A \"B\" \\", "says \"hi\"", "C:\\"]);
    assert_eq!(
        movetext(&game),
        "{intro} 1. e4 $1 $14 {one [%clk 0:01] two} (1. d4 d5 (1... Nf6 2. c4) (1... f5)) \
         ({or} 1. c4) 1... e5 {to the end} 2. -- Nc6 $18 {after} 1-0"
    );
    let later = self::game("{First} 1. e4 {a} (1. d4) {b} 1... $142 e5 2. ⌓Nf3 *");
    assert_eq!(movetext(&later), "{First} 1. e4 {a} (1. d4) {b} 1... e5 $142 2. Nf3 $142 *");
}

#[test]
fn movetext_is_read_as_people_type_it() {
    let tags = "[FEN \"1k6/2p1P3/8/3P4/8/8/8/4K2R b K - 0 1\"]\n";
    for text in [
        "1... c5 2. dxc6 Ka7 3. O-O Kb8 4. e8=Q+ 1/2-1/2",
        "1... c5 2. dxc6 Ka7 3. O-O Kb8 4. e8=Q+ 1/2 - 1/2",
        "1…c5 2.dxc6 e.p. ♚a7 3.0–0 ♚b8 4.e8(Q) + ½–½",
        "1. ... c7-c5, 2 d5xc6 Ka7\t3.\n0-0 Kb8 4.e8Q\n# 1/2",
    ] {
        let expected = "1... c5 2. dxc6 Ka7 3. O-O Kb8 4. e8=Q+ 1/2-1/2";
        assert_eq!(movetext(&game(&format!("{tags}{text}"))), expected);
    }
}

#[test]
fn a_game_copied_from_print_is_read() {
    let printed =
        "1. e4 e5 2. Nf3 [2. f4 exf4 (2... d5) 3. Nf3] Nc6 Diagram [ 2...d6] White resigns. 0-1";
    let standard = "1. e4 e5 2. Nf3 (2. f4 exf4 (2... d5) 3. Nf3) Nc6 {Diagram} (2... d6) \
                    {White resigns.} 0-1";
    assert_eq!(game(printed), game(standard));
}

#[test]
fn games_end_without_a_result_or_without_moves() {
    let text =
        "[Event \"a\"]\n[Result \"0-1\"]\n1. e4\n[Event \"b\"]\n\n[Event \"c\"]\n1. d4 * 1. c4 1-0";
    assert_eq!(outline(text), ["1. e4 0-1", "*", "1. d4 *", "1. c4 1-0"]);
}

#[test]
fn a_list_may_have_openings_of_one_ply() {
    assert_eq!(outline("1. e4\n1. d4\n1... d5\n1. c4"), ["1. e4 *", "1. d4 d5 *", "1. c4 *"]);
}

#[test]
fn a_comment_may_fill_a_line() {
    assert_eq!(
        movetext(&game("[Event \"a\"]\n; one\n1. e4\n ; two\ne5 *")),
        "{one} 1. e4 {two} 1... e5 *"
    );
}

#[test]
fn a_comment_between_games_does_not_join_them() {
    let problem = "; A problem\n[FEN \"7k/8/6K1/8/8/8/8/R7 w\"]\n\n";
    assert_eq!(outline(&problem.repeat(3)).len(), 3);
    assert_eq!(outline("1. e4 e5\n\n; next\n[Event bad]\n[White \"x\"]\n1. d4 *").len(), 2);
}

#[test]
fn blacks_number_may_stand_apart_from_its_dots() {
    assert_eq!(outline("1 e4\n1 ... e5\n2 Nf3"), ["1. e4 e5 2. Nf3 *"]);
}

#[test]
fn a_game_that_castles_has_the_rights_that_its_fen_leaves_out() {
    let start =
        |rights, moves| outline(&format!("[FEN \"8/8/8/8/8/8/8/k3K2R w {rights}\"]\n{moves}"));
    assert_eq!(start("", "1. O-O+ *"), ["1. O-O+ *"]);
    assert!(start("-", "1. O-O+ *")[0].contains("not legal"));
    let rights = |moves| {
        game(&format!("[FEN \"8/8/8/8/8/8/8/k3K2R w\"]\n{moves}")).start.castling_rooks().len()
    };
    assert_eq!([rights("1. Kd2+ (1. O-O+) *"), rights("1. Kd2+ *")], [1, 0]);
}

#[test]
fn a_bad_game_is_named_and_the_next_is_read() {
    for (bad, error) in [
        ("1. e4 e5\n2. Ke3 Nc6 1-0", "3: White's move 2: `Ke3` is not legal here"),
        ("1. e4 {open\n\ne5 1-0", "2: the comment is never closed"),
        ("1. e4 f6 2. Qh5 -- *", "2: Black's move 2: a null move in check"),
        (
            "[Variant Atomic]\n[Black \"b\"]\n1. e4 *",
            "2: `[Variant Atomic]` is not a tag like [Name \"value\"]",
        ),
        ("[FEN \"8/8\"]\n1. e4 *", "1: the FEN tag: the board needs 8 ranks, not 2"),
        ("[Variant \"Atomic\"]\n1. e4 *", "1: the variant `Atomic` is neither chess nor Chess960"),
    ] {
        let text = format!("[Event \"bad\"]\n{bad}\n\n[Event \"good\"]\n1. d4 *");
        assert_eq!(outline(&text), [format!("file:{error}"), "1. d4 *".into()]);
    }
}

#[test]
fn a_bad_move_in_a_variation_costs_only_the_rest_of_it() {
    let text = "1. e4 (1. d4 Ke6 {lost} (1... d5) 2. c4) e5 *";
    let record = Reader::new(lines(text)).next().unwrap().unwrap();
    assert_eq!(movetext(&record.game), "1. e4 (1. d4) 1... e5 *");
    assert_eq!(record.warnings.len(), 1);
    assert!(record.warnings[0].cause().contains("`Ke6`"));
}

#[test]
fn variations_nest_up_to_the_limit() {
    let nested = |depth| format!("1. e4 {}{} *", "(1. d4 ".repeat(depth), ")".repeat(depth));
    assert_eq!(movetext(&game(&nested(MAX_DEPTH))).matches('(').count(), MAX_DEPTH);
    for depth in [MAX_DEPTH + 1, 20_000] {
        let outline = outline(&format!("{}\n[Event \"next\"] 1. c4 *", nested(depth)));
        assert_eq!(outline, ["file:1: variations are nested more than 256 deep", "1. c4 *"]);
    }
}

#[test]
fn a_game_beyond_the_limits_is_refused() {
    let many_tags: String = (0..2000).map(|index| format!("[T{index} \"\"]")).collect();
    for (text, cause) in [
        (many_tags, "the game has more than 1000 tags"),
        (format!("1. e4 {}", "$1 ".repeat(500_000)), "the game has more than 500000 tokens"),
        (
            format!("1. e4 {{{}}}", format!("{}\n", "x".repeat(1 << 20)).repeat(17)),
            "the game is longer than 16 MiB",
        ),
    ] {
        assert_eq!(
            outline(&format!("{text} * 1. c4 *")),
            [format!("file:1: {cause}"), "1. c4 *".into()]
        );
    }
}

#[test]
fn the_variant_tag_settles_the_castling_flags() {
    let text = "[FEN \"1r1k3r/8/8/8/8/8/8/1R1K3R w KQkq -\"]\n1. O-O *";
    assert_eq!(outline(text), ["file:2: White's move 1: `O-O` is not legal here"]);
    for name in ["Chess960", "chess 960", "fischerandom"] {
        assert_eq!(outline(&format!("[Variant \"{name}\"]\n{text}")), ["1. O-O *"]);
        let tag = format!("[Variant \"{name}\"]");
        assert!(game(&format!("{tag}\n{text}")).to_string().contains(&tag));
    }
}

#[test]
fn the_export_format_has_the_roster_first() {
    let mut game = Game::new(position("7k/8/6K1/8/8/8/8/R7 b - - 3 60"));
    game.set_tag("Time Control", "1+0.01");
    game.set_tag("White", "old");
    game.set_tag("White", "A \"B\"\n\\");
    game.set_tag("Result", "overruled");
    let reply = Ply::new(game.start.parse_san("Kg8").unwrap());
    game.main_line.plies.push(reply.with_comment("a} 1-0 {b"));
    game.result = GameResult::Win(Color::White);
    let expected = r#"[Event "?"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "A \"B\" \\"]
[Black "?"]
[Result "1-0"]
[SetUp "1"]
[FEN "7k/8/6K1/8/8/8/8/R7 b - - 3 60"]
[Time_Control "1+0.01"]

60... Kg8 {a) 1-0 (b} 1-0

"#;
    assert_eq!(game.to_string(), expected);
}

#[test]
fn random_games_round_trip_in_short_lines() {
    for plies in games(60) {
        let mut written = Game::new(plies[0].0);
        for (index, (position, mv)) in plies.into_iter().enumerate() {
            let mut ply =
                Ply::new(mv).with_comment("% ; [Event \"x\"] é ".repeat(index % 9).trim());
            ply.nags.extend((index % 5 == 0).then_some(index as u8));
            let other = Variation::from_iter([position.legal_moves()[0]]);
            ply.variations.extend((index % 7 == 0).then_some(other));
            written.main_line.plies.push(ply);
        }
        let text = written.to_string();
        assert!(text.lines().all(|line| line.chars().count() < 80), "{text}");
        let read = game(&text);
        assert_eq!((read.start, read.chess960), (written.start, written.chess960));
        assert_eq!(read.main_line, written.main_line);
    }
}

#[test]
fn a_standard_game_needs_no_fen() {
    assert!(!Game::new(Position::start()).to_string().contains("FEN"));
}
