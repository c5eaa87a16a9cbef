//! Trebuchet's self-play data, tuner and network trainer.

pub mod data;
pub mod datagen;
pub mod files;
pub mod intuition;
pub mod train;
pub mod tune;
