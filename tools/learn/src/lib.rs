//! Trebuchet's self-play data, tuner and network trainer.

pub mod tune;
