//! The protocol, as clients use and misuse it. Whatever searches is tried with every search.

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
