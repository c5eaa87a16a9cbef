//! The tuner's state on disk, as JSON.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Parameter, Tuned};
use crate::ArenaError;

const MAX_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Checkpoint<T> {
    #[serde(rename = "trebuchet spsa 1")]
    Version1(T),
}

/// What the file holds, or `fresh` if there is no file. They must be about the same parameters.
pub(super) fn load(path: &Path, fresh: Tuned) -> Result<Tuned, ArenaError> {
    let refuse = |why: &str| ArenaError::file(path, format!("{why}; name another checkpoint"));
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(fresh),
        file => file.map_err(|error| ArenaError::file(path, error))?,
    };
    let Checkpoint::<Tuned>::Version1(saved) =
        serde_json::from_reader(BufReader::new(file.take(MAX_BYTES)))
            .map_err(|error| refuse(&format!("not a checkpoint ({error})")))?;
    let at_start = |saved: &Parameter| Parameter { value: saved.start.into(), ..saved.clone() };
    if !saved.parameters.iter().map(at_start).eq(fresh.parameters.iter().map(at_start)) {
        return Err(refuse("it was made for other parameters, starts, ranges or steps"));
    }
    let is_in_range = |saved: &Parameter| saved.clamp(saved.value) == saved.value;
    if saved.games % 2 != 0 || !saved.parameters.iter().all(is_in_range) {
        return Err(refuse("it holds half a pair of games, or a value outside its range"));
    }
    Ok(saved)
}

/// Replaces the file in one step, so that a kill leaves the old state or the new.
pub(super) fn save(path: &Path, tuned: &Tuned) -> Result<(), ArenaError> {
    let draft = path.with_added_extension("part");
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(&serde_json::to_vec_pretty(&Checkpoint::Version1(tuned))?)?;
        file.sync_data()?;
        fs::rename(&draft, path)
    };
    write().map_err(|error| ArenaError::file(path, error))
}
