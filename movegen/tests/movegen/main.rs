//! Tests of the board and its notation, against two other move generators and the rules.

mod as_saved;
mod code_pages;
mod epd;
mod exchange;
mod fen;
mod garbage;
mod moves;
mod pgn;
mod public_data;
mod rules;
mod samples;
mod san;
mod streaming;
mod text;
