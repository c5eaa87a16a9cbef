//! The arguments of `position`.

use trebuchet_movegen::notation::MoveError;
use trebuchet_movegen::{Game, Move, Position, Setup};

/// The game, or the reason that there is none.
pub(super) fn parse(arguments: &str, chess960: bool) -> Result<Game, String> {
    let mut words = arguments.split_whitespace();
    let start: Vec<_> = words.by_ref().take_while(|&word| word != "moves").collect();
    let mut game = match start.as_slice() {
        ["startpos"] => Game::default(),
        ["fen", fields @ ..] => parse_fen(fields, chess960)?,
        _ => return Err("expected `startpos` or `fen` and a FEN, then `moves` or nothing".into()),
    };
    for (word, ply) in words.zip(1_u64..) {
        if word != "0000" {
            let mv = parse_move(game.position(), word);
            game.play(mv.map_err(|error| format!("at ply {ply} of the list, {error}"))?);
        } else if !game.pass() {
            return Err(format!("at ply {ply} of the list, a side in check cannot pass"));
        }
    }
    Ok(game)
}

/// In standard chess `KQkq` with a king or rook astray is a slip, but a file's letter is meant.
fn parse_fen(fields: &[&str], chess960: bool) -> Result<Game, String> {
    let setup = fields.join(" ").parse::<Setup>().map_err(|error| error.to_string())?;
    let position = Position::try_from(&setup).map_err(|error| error.to_string())?;
    let is_file = |flag| matches!(flag, 'a'..='h' | 'A'..='H');
    let names_files = fields.get(2).is_some_and(|flags| flags.contains(is_file));
    let position =
        if chess960 || names_files { position } else { position.with_standard_castling() };
    Ok(Game::new(position).with_skipped_square(setup.en_passant))
}

/// Old versions of Arena write castling as `O-O`.
pub(super) fn parse_move(position: &Position, word: &str) -> Result<Move, MoveError> {
    match word.to_ascii_uppercase().as_str() {
        castling @ ("O-O" | "O-O-O" | "0-0" | "0-0-0") => position.parse_san(castling),
        _ => position.parse_uci(word),
    }
}
