//! Real positions: published endings, each way for the premise to fail, and the groups' rules.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;
use trebuchet_movegen::Color::{Black, White};
use trebuchet_movegen::{Piece, Role, Setup, Square};

use super::tempo::TempoFight;
use super::*;

const ELKIES: &str = "8/1p5p/p7/4k3/4Pp2/5K1P/PP6/8";

fn analyse(fen: &str) -> Result<Ending, Refusal> {
    Ending::new(&fen.parse().unwrap(), Notation::Unicode)
}

fn groups(ending: &Ending) -> Vec<(&str, &str)> {
    ending.groups.iter().map(|part| (&*part.files, &*part.total.value)).collect()
}

#[test]
fn elkies_ending_is_won_by_whoever_moves() {
    let ending = analyse(ELKIES).unwrap();
    assert_eq!(groups(&ending), [("ab", "↑"), ("e", "0"), ("f", "0"), ("h", "⇓∗")]);
    assert_eq!((ending.value(), ending.outcome()), ("↓∗", Outcome::Mover));
    assert_eq!(Color::ALL.map(|mover| ending.winning_moves(mover)), [["h4"], ["a5"]]);
}

#[test]
fn the_trebuchet_is_lost_by_whoever_moves() {
    let ending = analyse("8/8/8/3Kp3/4Pk2/8/8/8").unwrap();
    assert_eq!((ending.value(), ending.outcome()), ("0", Outcome::Zugzwang));
}

#[test]
fn a_verdict_survives_mirroring_and_a_change_of_colours() {
    let setup: Setup = "8/8/p7/3Kp3/4Pk2/8/P7/8".parse().unwrap();
    for (setup, winner, value, mv) in [
        (setup.mirrored(), White, "⇑∗", "h3"),
        (setup.with_colors_swapped(), Black, "⇓∗", "a6"),
        (setup, White, "⇑∗", "a3"),
    ] {
        let ending = Ending::new(&Position::try_from(&setup).unwrap(), Notation::Unicode).unwrap();
        assert_eq!((ending.value(), ending.winning_moves(winner)), (value, &[mv.to_owned()][..]));
        assert_eq!(ending.outcome().winner(!winner), winner);
    }
}

#[test]
fn kings_that_hold_back_passed_pawns_are_tied() {
    let ending = analyse("6k1/6P1/5P1P/8/8/p1p5/1p6/1K6").unwrap();
    assert_eq!((ending.value(), ending.outcome()), ("0", Outcome::Zugzwang));
}

#[test]
fn a_capture_en_passant_is_a_move_only_at_once() {
    let board = "8/8/8/p4Kp1/Pp4Pk/8/1P6/8";
    assert_eq!(analyse(&format!("{board} b - a3")).unwrap().winning_moves(Black), ["b3", "bxa3"]);
    assert_eq!(analyse(&format!("{board} b - -")).unwrap().winning_moves(Black), ["b3"]);
}

#[test]
fn a_failed_premise_is_named() {
    for (fen, reason, words) in [
        ("8/8/8/3Kp3/4Pk2/8/8/N7", Reason::Pieces, "more on the board"),
        ("8/8/8/3Kp3/4Pk2/8/8/8 w - - 99 80", Reason::FiftyMoves, "fifty-move"),
        ("7k/8/8/p7/8/P7/8/7K", Reason::FreeKing, "near no pawn"),
        ("8/8/4k3/4p3/4P3/4K3/8/8", Reason::FreeKing, "White's king"),
        ("8/2p5/8/3Kp3/4Pk2/8/2P5/8", Reason::Interaction, "c6+"),
        ("8/8/2p5/3Kp3/4Pk2/8/2P5/8", Reason::Interaction, "White is in check"),
        ("8/ppp5/8/PPP2Kp1/6Pk/8/8/8", Reason::Breakthrough, "White can force"),
        ("8/8/8/3Kp3/4Pk2/8/P7/8 b", Reason::Breakthrough, "the a-file"),
        ("8/7p/8/3Kp3/4Pk2/8/P7/8", Reason::Race, "both sides"),
    ] {
        let refusal = analyse(fen).unwrap_err();
        assert_eq!(refusal.reason(), reason, "{fen}: {refusal}");
        assert!(refusal.to_string().contains(words), "{fen}: {refusal}");
        assert_eq!(mention(&fen.parse().unwrap()), None, "{fen}");
    }
}

#[test]
fn there_is_no_verdict_where_the_loser_of_the_sum_draws() {
    for (fen, why) in [
        ("8/8/8/4k3/4Pp2/5K2/8/8", "the king stays in front of the last pawn"),
        ("8/8/1p6/1P1Kp3/4Pk1p/7P/8/8", "the king takes b6 and both sides promote"),
        ("8/1p6/2p2k2/4pP2/p3K3/8/PPP5/8", "a breakthrough is answered by another"),
        ("8/p7/1p1p4/5k2/5Pp1/1P1P2K1/P7/8", "pawns shelter the king from the new queen"),
    ] {
        assert_eq!(analyse(fen).err().map(|no| no.reason()), Some(Reason::Unproved), "{why}");
    }
}

#[test]
fn a_queen_beats_a_far_advanced_pawn_only_where_the_tables_say_so() {
    for (fen, is_won) in [
        ("K6Q/8/8/8/8/8/3pk3/8", true),
        ("K6Q/8/8/8/8/pk6/8/8", true),
        ("K5Q1/8/8/8/8/8/pk6/8", false),
        ("K5Q1/8/8/8/8/8/1kp5/8", false),
        ("3Q4/8/8/2K5/8/8/2kp4/8", false),
        ("2Q5/8/5K2/8/8/2p5/3k4/8", false),
        ("K7/8/8/8/8/6Q1/5p2/7k", false),
        ("8/8/8/4K1Q1/8/8/1p6/k7", false),
        ("7K/8/8/8/8/2p5/1k6/7Q", false),
    ] {
        assert_eq!(race::is_won(&fen.parse().unwrap()), is_won, "{fen}");
    }
}

/// Pawns on files a-b and g-h, where they cannot touch the kings.
fn random_wings(random: &mut StdRng) -> Position {
    let mut setup: Setup = "4k3/8/8/8/8/8/8/4K3".parse().unwrap();
    for file in [0, 1, 6, 7] {
        let white = random.random_range(1..5);
        for (side, rank) in [(White, white), (Black, random.random_range(white + 1..7))] {
            setup.board[Square::new(file, rank).index()] = Some(Piece::new(side, Role::Pawn));
        }
    }
    Position::try_from(&setup).unwrap()
}

#[test]
fn the_groups_have_the_pawn_moves_of_chess() {
    let random = &mut StdRng::seed_from_u64(8);
    let mut captures_en_passant = 0;
    for _ in 0..500 {
        let mut position = random_wings(random);
        let groups = split::split(&position);
        loop {
            let mover = position.side_to_move();
            let mut moves = position.legal_moves();
            moves.retain(|mv| mv.from() != position.king(mover));
            if moves.is_empty() || moves.iter().any(|mv| mv.promotion().is_some()) {
                break;
            }
            for &files in &groups {
                let own = moves.iter().filter(|mv| files.contains(mv.from()));
                let expected: Vec<_> =
                    own.map(|&mv| Pawns::within(&position.play(mv), files)).collect();
                let found: Vec<_> =
                    Pawns::within(&position, files).moves(mover, Bitboard::EMPTY).collect();
                assert_eq!(found.len(), expected.len(), "{position}");
                assert!(expected.iter().all(|pawns| found.contains(pawns)), "{position}");
            }
            let mv = moves[random.random_range(..moves.len())];
            captures_en_passant += usize::from(mv.is_en_passant());
            position = position.play(mv);
        }
    }
    assert!(captures_en_passant > 10);
}

/// The game in which only pawns move, and the first to promote or the last to move wins.
fn mover_wins(position: &Position, known: &mut FxHashMap<u64, bool>) -> bool {
    if let Some(&wins) = known.get(&position.key()) {
        return wins;
    }
    let moves = position.legal_moves();
    let wins = moves
        .iter()
        .filter(|&&mv| position.mover(mv).role() == Role::Pawn)
        .any(|&mv| mv.promotion().is_some() || !mover_wins(&position.play(mv), known));
    *known.entry(position.key()).or_insert(wins)
}

#[test]
fn the_sum_of_the_groups_has_the_outcome_of_the_joint_game() {
    let random = &mut StdRng::seed_from_u64(8);
    let mut compared = 0;
    for _ in 0..60 {
        let position = random_wings(random);
        let turns = [position, position.pass().unwrap()];
        let mut fight = TempoFight::new(&position);
        if turns.iter().any(|turn| fight.breakthrough(turn, turn.side_to_move()) != Ok(None)) {
            continue;
        }
        let values = fight.values(&position).unwrap();
        let known = &mut FxHashMap::default();
        let searched = Outcome::from_wins(|mover| mover_wins(&turns[mover.index()], known));
        assert_eq!(
            Total::new(&mut fight.games, &values, Notation::Ascii).outcome,
            searched,
            "{position}"
        );
        compared += 1;
    }
    assert!(compared > 15);
}
