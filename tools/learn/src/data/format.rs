//! One game as bytes. `docs/formats.md` describes the layout.

use trebuchet_eval::stored::take;
use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Bitboard, Color, Move, Piece, Position, Setup, Square};

use super::{Fault, GameRecord, Ply};

pub(super) const MAGIC: [u8; 4] = *b"TBGM";
/// Version 1 differs only in having no unfinished games.
const VERSION: u8 = 2;
const RESULTS: [GameResult; 4] = [
    GameResult::Win(Color::White),
    GameResult::Win(Color::Black),
    GameResult::Draw,
    GameResult::Unknown,
];
/// The magic number, the version and the length of the body.
const HEADER: usize = 7;
const CHECKSUM: usize = 4;
pub(super) const LONGEST_RECORD: usize = HEADER + u16::MAX as usize + CHECKSUM;
const NO_SQUARE: u8 = 64;

/// `None` if the game is too long for a record.
pub(super) fn encode(game: &GameRecord) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    body.extend(game.seed.to_le_bytes());
    body.extend(game.index.to_le_bytes());
    body.push(RESULTS.iter().position(|&result| result == game.result)? as u8);
    encode_position(&game.start, &mut body);
    for ply in &game.plies {
        body.extend(ply.mv.bits().to_le_bytes());
        body.extend(ply.score.to_le_bytes());
    }
    let length = u16::try_from(body.len()).ok()?.to_le_bytes();
    let mut record = [&MAGIC[..], &[VERSION], &length, &body].concat();
    record.extend(crc32fast::hash(&record).to_le_bytes());
    Some(record)
}

fn encode_position(position: &Position, bytes: &mut Vec<u8>) {
    let pieces = position.occupied().filter_map(|square| position.piece_at(square));
    let codes: Vec<_> = pieces.map(|piece| piece.index() as u8).collect();
    let rooks = position.castling_rooks().0.to_le_bytes();
    bytes.extend(position.occupied().0.to_le_bytes());
    bytes.extend(codes.chunks(2).map(|pair| pair[0] | pair.get(1).map_or(0, |code| code << 4)));
    bytes.extend([position.side_to_move() as u8, rooks[0], rooks[7], position.halfmove_clock()]);
    bytes.push(position.en_passant().map_or(NO_SQUARE, |square| square.index() as u8));
    bytes.extend(u16::try_from(position.fullmove_number()).unwrap_or(u16::MAX).to_le_bytes());
}

/// The game at the start of `bytes`, and the length of its record.
pub(super) fn decode(bytes: &[u8]) -> Result<(GameRecord, usize), Fault> {
    let (game, length) = decode_unplayed(bytes)?;
    let play =
        |position: Position, ply: &Ply| position.is_legal(ply.mv).then(|| position.play(ply.mv));
    game.plies.iter().try_fold(game.start, play).ok_or(Fault::Illegal)?;
    Ok((game, length))
}

/// The same, without making sure that the moves are legal.
pub(super) fn decode_unplayed(bytes: &[u8]) -> Result<(GameRecord, usize), Fault> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(Fault::Damaged);
    }
    let &[.., version, low, high] = bytes.first_chunk::<HEADER>().ok_or(Fault::Truncated)?;
    let end = HEADER + usize::from(u16::from_le_bytes([low, high]));
    let checksum = bytes.get(end..end + CHECKSUM).ok_or(Fault::Truncated)?;
    if checksum != crc32fast::hash(&bytes[..end]).to_le_bytes() {
        return Err(Fault::Damaged);
    }
    if !(1..=VERSION).contains(&version) {
        return Err(Fault::Version(version));
    }
    Ok((decode_body(&bytes[HEADER..end]).ok_or(Fault::Illegal)?, end + CHECKSUM))
}

fn decode_body(mut bytes: &[u8]) -> Option<GameRecord> {
    let seed = u64::from_le_bytes(take(&mut bytes).ok()?);
    let index = u32::from_le_bytes(take(&mut bytes).ok()?);
    let [result] = take(&mut bytes).ok()?;
    let start = decode_position(&mut bytes)?;
    let mut plies = Vec::with_capacity(bytes.len() / 4);
    while !bytes.is_empty() {
        let mv = Move::from_bits(u16::from_le_bytes(take(&mut bytes).ok()?))?;
        plies.push(Ply { mv, score: i16::from_le_bytes(take(&mut bytes).ok()?) });
    }
    Some(GameRecord { seed, index, start, plies, result: *RESULTS.get(usize::from(result))? })
}

fn decode_position(bytes: &mut &[u8]) -> Option<Position> {
    let occupied = Bitboard(u64::from_le_bytes(take(bytes).ok()?));
    let pairs = bytes.split_off(..occupied.len().div_ceil(2) as usize)?;
    let mut setup = Setup::EMPTY;
    for (square, code) in occupied.zip(pairs.iter().flat_map(|pair| [pair & 15, pair >> 4])) {
        setup.board[square.index()] = Some(*Piece::ALL.get(usize::from(code))?);
    }
    let [side, white_rooks, black_rooks, clock, en_passant] = take(bytes).ok()?;
    setup.side_to_move = *Color::ALL.get(usize::from(side))?;
    setup.castling_rooks = Bitboard(u64::from(white_rooks) | u64::from(black_rooks) << 56);
    setup.halfmove_clock = clock;
    setup.en_passant = (en_passant < NO_SQUARE).then(|| Square::from_index(en_passant.into()));
    setup.fullmove_number = u16::from_le_bytes(take(bytes).ok()?).into();
    Position::try_from(&setup).ok()
}
