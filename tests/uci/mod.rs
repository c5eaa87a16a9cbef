//! The protocol, as clients use and misuse it.

mod book;
mod client;
mod garbage;
mod go;
mod info;
mod openbench;
mod options;
mod position;
mod process;
mod python;
mod strength;
mod tablebase;
