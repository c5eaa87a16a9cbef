//! Which program plays.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use super::stand_in;
use crate::support::BINARY;

#[test]
fn a_command_is_found_from_its_directory() {
    let (folder, stand_in) = (tempfile::tempdir().unwrap(), stand_in::program());
    for name in ["old", "empty"] {
        fs::create_dir(folder.path().join(name)).unwrap();
    }
    symlink(BINARY, folder.path().join("eng")).unwrap();
    symlink(&stand_in.command, folder.path().join("old/eng")).unwrap();
    let play = |settings: &str| {
        let mut command = Command::new(BINARY);
        command.current_dir(&folder).env("PATH", folder.path());
        command.args("match --games 2 --nodes 1 --max-moves 1 --engine --engine".split(' '));
        command.args(stand_in.arguments.iter().map(|argument| format!("arg={argument}")));
        let output = command.args(settings.split(' ')).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    for (settings, expected) in [
        ("dir=old cmd=./eng", "against Stand-in"),
        ("cmd=eng dir=old", "against Stand-in"),
        ("dir=empty cmd=../old/eng", "against Stand-in"),
        ("dir=empty cmd=./eng", "empty/./eng cannot be started"),
        ("dir=missing cmd=eng", "no folder missing"),
    ] {
        let report = play(settings);
        assert!(report.contains(expected), "{settings}: {report}");
    }
}
