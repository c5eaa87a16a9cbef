//! The tuner's state on disk, as JSON.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use trebuchet_output::{Kind, Output};

use super::{Parameter, Tuned};
use crate::ArenaError;

const MAX_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Checkpoint<T> {
    #[serde(rename = "trebuchet spsa 1")]
    Version1(T),
}

/// What the file holds, or `fresh` if there is nothing. Parameters that the user has `declared` must
/// be the same in both. The search's own table changes between releases, so there the file's rows
/// stand and new ones join them.
pub(super) fn load(path: &Path, fresh: Tuned, declared: bool) -> Result<Tuned, ArenaError> {
    claim(path)?;
    let refuse = |why: &str| ArenaError::file(path, format!("{why}; name another checkpoint"));
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(fresh),
        file => file.map_err(|error| ArenaError::file(path, error))?,
    };
    if file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
        return Ok(fresh);
    }
    let Checkpoint::<Tuned>::Version1(mut saved) =
        serde_json::from_reader(BufReader::new(file.take(MAX_BYTES)))
            .map_err(|error| refuse(&format!("not a checkpoint ({error})")))?;
    let at_start = |saved: &Parameter| Parameter { value: saved.start.into(), ..saved.clone() };
    let is_in = |all: &[Parameter], one: &Parameter| all.iter().any(|it| it.name == one.name);
    let fits = if declared {
        saved.parameters.iter().map(at_start).eq(fresh.parameters.iter().map(at_start))
    } else {
        saved.parameters.iter().all(|parameter| is_in(&fresh.parameters, parameter))
    };
    if !fits {
        return Err(refuse("it was made for other parameters, starts, ranges or steps"));
    }
    let is_in_range = |saved: &Parameter| saved.clamp(saved.value) == saved.value;
    if saved.games % 2 != 0 || !saved.parameters.iter().all(is_in_range) {
        return Err(refuse("it holds half a pair of games, or a value outside its range"));
    }
    let mut added = fresh.parameters;
    added.retain(|parameter| !is_in(&saved.parameters, parameter));
    saved.parameters.extend(added);
    Ok(saved)
}

pub(super) fn save(path: &Path, tuned: &Tuned) -> Result<(), ArenaError> {
    let checkpoint = Checkpoint::Version1(tuned);
    let saved = claim(path)?.replace(|file| Ok(serde_json::to_writer_pretty(file, &checkpoint)?));
    saved.map_err(ArenaError::Output)
}

fn claim(path: &Path) -> Result<Output, ArenaError> {
    Output::claim(path, Kind::SpsaCheckpoint).map_err(ArenaError::Output)
}
