//! Polyglot opening books: entries of 16 bytes, sorted by the position's key, read in place.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rand::Rng;
use rand::seq::IndexedRandom;
use shakmaty::fen::Fen;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _, PositionError};
use trebuchet_movegen::{Game, MAX_MOVES, Move, Position, Square};

const ENTRY_BYTES: u64 = 16;
/// This many keys in order, spread over the file, are no accident.
const KEYS_CHECKED: u64 = 32;

pub(crate) struct Book {
    file: File,
    entries: u64,
}

struct Entry {
    key: u64,
    mv: u16,
    weight: u16,
}

impl Book {
    pub fn open(path: &Path) -> io::Result<Self> {
        let foreign = || io::Error::other("it is not a Polyglot book");
        let metadata = path.metadata()?;
        let bytes = metadata.len();
        if !metadata.is_file() || bytes == 0 || !bytes.is_multiple_of(ENTRY_BYTES) {
            return Err(foreign());
        }
        let book = Self { file: File::open(path)?, entries: bytes / ENTRY_BYTES };
        let samples = (0..KEYS_CHECKED).map(|step| book.entry(book.entries * step / KEYS_CHECKED));
        let is_sorted =
            samples.collect::<io::Result<Vec<_>>>()?.is_sorted_by_key(|entry| entry.key);
        if is_sorted { Ok(book) } else { Err(foreign()) }
    }

    /// One of the book's legal moves, each with a chance in proportion to its weight.
    pub fn choose(&self, game: &Game, rng: &mut impl Rng) -> io::Result<Option<Move>> {
        let moves = self.moves(game)?;
        Ok(moves.choose_weighted(rng, |&(_, weight)| weight).ok().map(|&(mv, _)| mv))
    }

    /// The book's legal moves, with their weights.
    pub fn moves(&self, game: &Game) -> io::Result<Vec<(Move, u32)>> {
        let Some(key) = polyglot_key(game) else { return Ok(Vec::new()) };
        let position = game.position();
        let mut moves = Vec::new();
        for index in (self.first_index(key)?..self.entries).take(MAX_MOVES) {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            moves.extend(decode(entry.mv, position).map(|mv| (mv, u32::from(entry.weight))));
        }
        Ok(moves)
    }

    fn first_index(&self, key: u64) -> io::Result<u64> {
        let (mut low, mut high) = (0, self.entries);
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle)?.key < key { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    }

    fn entry(&self, index: u64) -> io::Result<Entry> {
        let (mut file, mut bytes) = (&self.file, [0; ENTRY_BYTES as usize]);
        file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        Ok(Entry { key: (bits >> 64) as u64, mv: (bits >> 48) as u16, weight: (bits >> 32) as u16 })
    }
}

/// The key counts the en-passant file whenever a pawn stands ready, even if it may not capture.
fn polyglot_key(game: &Game) -> Option<u64> {
    let mut setup = game.position().to_shredder_fen().parse::<Fen>().ok()?.into_setup();
    setup.ep_square =
        game.skipped_square().map(|square| shakmaty::Square::new(square.index() as u32));
    let chess = setup.position::<Chess>(CastlingMode::Chess960);
    let chess = chess.or_else(PositionError::ignore_invalid_ep_square).ok()?;
    Some(chess.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0)
}

/// Six bits each for the target and the origin, then the promotion. Castling is king takes rook.
fn decode(bits: u16, position: &Position) -> Option<Move> {
    let [to, from] = [bits, bits >> 6].map(|bits| Square::from_index(usize::from(bits & 63)));
    let promotion = ["", "n", "b", "r", "q"].get(usize::from(bits >> 12))?;
    position.parse_uci(&format!("{from}{to}{promotion}")).ok()
}
