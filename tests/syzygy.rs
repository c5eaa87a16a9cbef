//! What large endgame tables cost, and `trebuchet syzygy`. Linux counts the bytes that are read.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use crate::support::{BINARY, copy_tables, failure, file_with};

const PADDING: u64 = 64 << 20;
const WON: &str = "8/8/8/3k4/3r4/8/8/KQ6 w";

/// All that the program prints, and the bytes that it reads. `folder` is also its cache folder.
fn run_in(folder: &Path, arguments: &[&str]) -> (String, u64) {
    let mut shell = Command::new("sh");
    shell.args(["-c", "\"$@\" 2>&1; cat /proc/$$/io", "sh", BINARY]).args(arguments);
    let output = shell.current_dir(folder).env("XDG_CACHE_HOME", folder).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let (printed, counts) = text.rsplit_once("rchar: ").unwrap();
    (printed.into(), counts.lines().next().unwrap().parse().unwrap())
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn only_a_proof_reads_a_large_table_whole_and_only_until_it_is_checked() {
    let folder = tempfile::tempdir().unwrap();
    copy_tables(folder.path(), |_| true);
    let table = File::options().write(true).open(folder.path().join("KQvKR.rtbw")).unwrap();
    table.set_len(table.metadata().unwrap().len() + PADDING).unwrap();
    let game = file_with(".pgn", format!("[FEN \"{WON}\"]\n\n1. Kb2 Kc5 *\n"));
    let (position, flags) = (format!("position fen {WON}"), ["--syzygy=.", "--depth=3"]);
    let play = ["setoption name SyzygyPath value .", &position, "go movetime 500"];
    let annotate = [&["annotate", game.name()], &flags[..]].concat();
    let solve = [&["solve", WON], &flags[..]].concat();
    let expect = |arguments: &[&str], text: &str, is_read_whole: bool| {
        let (printed, bytes) = run_in(folder.path(), arguments);
        assert!(printed.contains(text), "{printed}");
        assert_eq!(bytes > PADDING, is_read_whole, "{bytes} bytes for {arguments:?}");
        printed
    };
    for _ in 0..2 {
        expect(&play, "cp 20000", false);
        expect(&annotate, "won", false);
        // The padding spoils the checksum.
        for is_first in [true, false] {
            assert!(expect(&solve, "KQvKR is damaged", is_first).contains("not proved"));
        }
        expect(&play, "KQvKR is damaged", false);
        expect(&["syzygy", "."], "Sound files: 69.", false);
        expect(&["syzygy", ".", "--again", "--json"], "\"sound\": 69", true);
        table.set_modified(SystemTime::now()).unwrap();
    }
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn sound_tables_are_not_read_for_a_second_check() {
    let (root, folders) = (tempfile::tempdir().unwrap(), ["a", "b", "c"]);
    folders.iter().for_each(|name| copy_tables(&root.path().join(name), |_| true));
    let [first, second] =
        [(); 2].map(|()| run_in(root.path(), &[&["syzygy"], &folders[..]].concat()));
    assert_eq!([first.0, second.0], ["Sound files: 210.\n"; 2]);
    // Only the smallest files, of 8 MB together, are always read.
    assert!(first.1 > 12 << 20 && second.1 < 9 << 20, "{} and {}", first.1, second.1);
}

#[test]
fn a_folder_without_tables_fails_its_check() {
    let folder = tempfile::tempdir().unwrap();
    let check = || failure(&["syzygy", folder.path().to_str().unwrap()]);
    assert!(check().contains("no endgame table"));
    std::fs::write(folder.path().join("KQvK.rtbw"), "<html>Not found</html>").unwrap();
    assert!(check().contains("found problems"));
}
