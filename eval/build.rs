//! Chooses the network to embed: the one that ships, or the file that `EVALFILE` names.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), String> {
    println!("cargo::rerun-if-env-changed=EVALFILE");
    let chosen = env::var_os("EVALFILE").filter(|path| !path.is_empty());
    let path = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default())
        .join(chosen.unwrap_or("networks/default.nnue".into()));
    let name = path.display();
    println!("cargo::rerun-if-changed={name}");
    println!("cargo::rustc-env=TREBUCHET_NETWORK={name}");

    // A bad file should fail the build, and not the first game.
    let bytes = fs::read(&path).map_err(|cause| format!("{name}: {cause}"))?;
    let is_whole = |(body, sum): (&[u8], &[u8; 4])| crc32fast::hash(body).to_le_bytes() == *sum;
    if matches!(bytes[..], [b'T', b'B', b'N', b'N', 3 | 5 | 6, 0, ..])
        && bytes.split_last_chunk().is_some_and(is_whole)
    {
        Ok(())
    } else {
        Err(format!("{name} is not a whole Trebuchet network of version 3, 5 or 6"))
    }
}
