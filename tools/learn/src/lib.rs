//! Trebuchet's self-play data, tuner and network trainer.

mod adam;
pub mod data;
pub mod datagen;
pub mod import;
pub mod policy;
pub mod train;
pub mod tune;
