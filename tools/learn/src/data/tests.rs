//! The file format, whole and damaged.

use std::fs;
use std::path::Path;

use rand::prelude::*;
use trebuchet_movegen::notation::pgn::GameResult::{Draw, Unknown, Win};
use trebuchet_movegen::{Color, Position};

use super::*;

/// A game of random moves from a Chess960 start, scored by material.
pub(crate) fn random_game(index: u32, length: usize) -> GameRecord {
    let mut rng = StdRng::seed_from_u64(index.into());
    let start = Position::chess960(rng.random(), rng.random());
    let mut position = start;
    let plies = std::iter::from_fn(|| {
        let mv = *position.legal_moves().choose(&mut rng)?;
        let pieces = position.occupied().filter_map(|square| position.piece_at(square));
        let material: i32 = pieces.map(|piece| piece.color().sign() * piece.role().value()).sum();
        let score = (material * position.side_to_move().sign()) as i16;
        position = position.play(mv);
        Some(Ply { mv, score })
    });
    let result = [Draw, Win(Color::White), Win(Color::Black), Unknown][index as usize % 4];
    GameRecord { seed: 7, index, start, plies: plies.take(length).collect(), result }
}

pub(crate) fn write_games(path: &Path, games: &[GameRecord]) {
    let mut writer = GameWriter::resume(path, |_| {}).unwrap();
    games.iter().for_each(|game| writer.append(game).unwrap());
}

fn read(path: &Path) -> (Vec<GameRecord>, usize) {
    let (games, faults): (Vec<_>, Vec<_>) =
        GameReader::open(path).unwrap().partition(Result::is_ok);
    (games.into_iter().flatten().collect(), faults.len())
}

#[test]
fn games_come_back_whole_from_joined_files_of_any_size() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let games: Vec<_> = (0..40).map(|index| random_game(index, 200)).collect();
    write_games(&path, &games);
    fs::write(&path, fs::read(&path).unwrap().repeat(50)).unwrap();
    assert_eq!(read(&path), (games.iter().cycle().take(2000).cloned().collect(), 0));
}

#[test]
fn version_one_still_opens() {
    let body: &[u8] = &[
        9, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, // seed 9, game 5, White won
        0x11, 0, 0, 0, 0, 0, 0, 0x10, 0xa6, 0x0b, // Ra1, Ke1, ke8
        0, 1, 0, 3, 64, 40, 0, // White to move, may castle long, clock 3, move 40
        0x04, 0x20, 0xf4, 0x01, // O-O-O, +500
    ];
    let record = |version| {
        let mut record = [b"TBGM", &[version, body.len() as u8, 0][..], body].concat();
        record.extend(crc32fast::hash(&record).to_le_bytes());
        record
    };
    let (game, _) = format::decode(&record(1)).unwrap();
    assert_eq!(game.start.to_string(), "4k3/8/8/8/8/8/8/R3K3 w Q - 3 40");
    assert_eq!((game.start.san(game.plies[0].mv).as_str(), game.plies[0].score), ("O-O-O", 500));
    assert_eq!((game.seed, game.index, game.result), (9, 5, Win(Color::White)));
    assert_eq!(format::encode(&game), Some(record(2)));
}

#[test]
fn damage_to_any_byte_costs_one_game_and_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    write_games(&path, &[0, 1, 2].map(|index| random_game(index, 6)));
    let whole = fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x40;
        fs::write(&path, damaged).unwrap();
        let (games, faults) = read(&path);
        assert_eq!((games.len(), faults), (2, 1), "byte {at}");
    }
}

#[test]
fn a_file_cut_anywhere_resumes_with_its_whole_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let games = [0, 1].map(|index| random_game(index, 6));
    write_games(&path, &games);
    let whole = fs::read(&path).unwrap();
    for length in 0..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        write_games(&path, &games[length / (whole.len() / 2)..]);
        assert_eq!(fs::read(&path).unwrap(), whole, "cut at {length}");
    }
}

#[test]
fn a_foreign_or_busy_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let writer = GameWriter::resume(&path, |_| {}).unwrap();
    assert!(matches!(GameWriter::resume(&path, |_| {}), Err(DataError::Busy(_))));
    drop(writer);
    fs::write(&path, "1. e4 e5").unwrap();
    assert!(matches!(GameWriter::resume(&path, |_| {}), Err(DataError::Foreign(_))));
    assert_eq!(fs::read(&path).unwrap(), b"1. e4 e5");
}
