use std::{fs, io};

use super::{Kind, Output};

const NETWORK: &[u8] = b"TBNN\x03\x00old";

fn names_in(folder: &tempfile::TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()).collect()
}

#[test]
fn a_magic_number_admits_its_own_kind_only_and_no_text() {
    let kinds = [
        (Kind::Games, "TBGM"),
        (Kind::Network, "TBNN"),
        (Kind::Checkpoint, "TBCP"),
        (Kind::Policy, "TBPO"),
        (Kind::MovesLeft, "TBML"),
    ];
    for (kind, own) in kinds {
        let holds = |text: String| kind.is_held_by(io::Cursor::new(text)).unwrap();
        for (_, magic) in kinds {
            assert_eq!(holds(format!("{magic}\x01\x00rest")), magic == own);
        }
        assert!(!holds(format!("{own} is the magic number")) && !holds(own[..2].into()));
    }
}

#[test]
fn a_claim_and_a_failed_write_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("net");
    let output = Output::claim(&path, Kind::Network).unwrap();
    assert!(names_in(&folder).is_empty());

    output.replace(|file| file.write_all(NETWORK)).unwrap();
    let full_disk = output.replace(|file| {
        file.write_all(&[0; 100_000])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(full_disk.unwrap_err().to_string().contains(path.to_str().unwrap()));
    assert_eq!(fs::read(&path).unwrap(), NETWORK);
    assert_eq!(names_in(&folder), ["net"]);
}

#[test]
fn a_file_that_appears_during_the_work_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("net");
    let output = Output::claim(&path, Kind::Network).unwrap();
    fs::write(&path, "notes").unwrap();
    assert!(output.replace(|file| file.write_all(NETWORK)).is_err() && output.append().is_err());
    assert_eq!(fs::read(&path).unwrap(), b"notes");
}

#[test]
fn a_path_that_cannot_be_written_is_refused_at_the_claim() {
    let folder = tempfile::tempdir().unwrap();
    let protected = folder.path().join("protected");
    fs::write(&protected, NETWORK).unwrap();
    let mut permissions = fs::metadata(&protected).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&protected, permissions).unwrap();
    for (name, cause) in [
        (".", "a folder"),
        ("missing/net", "no such folder"),
        ("missing/", "no such folder"),
        ("protected", "read-only"),
    ] {
        let error = Output::claim(folder.path().join(name), Kind::Network).unwrap_err();
        assert!(error.to_string().contains(cause), "{name}: {error}");
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_links_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link, plain] = ["file", "link", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let write = |path, bytes| Output::claim(path, Kind::Network)?.replace(|to| to.write_all(bytes));
    symlink(&file, &link).unwrap();
    assert!(write(&link, NETWORK).unwrap_err().to_string().contains("a missing file"));

    write(&file, NETWORK).unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&file), mode(&plain));

    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    write(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!((fs::read(&file).unwrap(), mode(&file)), (b"new".to_vec(), 0o640));
}

#[cfg(unix)]
#[test]
fn only_match_games_may_go_to_a_device() {
    assert!(Output::claim("/dev/null", Kind::MatchGames).unwrap().append().is_ok());
    assert!(Output::claim("/dev/null", Kind::Page).is_err());
}
