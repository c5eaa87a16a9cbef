//! The manual's commands, run as they are printed.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::support::{BINARY, copy_tables, data};

/// The files that the commands name, apart from the tables.
const INPUTS: &str = r#"
    ln -s "$BINARY" old
    mkdir -p games engine/src/wdl eval/networks
    trebuchet datagen games.tbg --evaluator classical --nodes 50 --positions 20000
    for name in first second games/first; do cp games.tbg $name.tbg; done
    trebuchet datagen yardstick.tbg --yardstick --nodes 50 --positions 20 --seed 9001
    trebuchet tune games.tbg --output weights.txt
    trebuchet match --engine --engine name=other --nodes 200 --games 2 --pgn match.pgn
    bzip2 -k match.pgn && tar cf 7.pgn.tar match.pgn.bz2
    ln -s "$DATA"/suites/*.epd "$DATA/perft/standard.epd" .
    ln -s "$DATA/suites/lichess-puzzles.csv" lichess_db_puzzle.csv
    grep 'bm .*; wdl' "$ROOT/docs/plaskett.md" > steps.epd
"#;

/// The blocks of the README and the manual that are fenced as `language`.
fn blocks(language: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let pages = pages.chain(["README.md", "CONTRIBUTING.md"].map(|name| root.join(name)));
    let text: String = pages.map(|page| fs::read_to_string(page).unwrap()).collect();
    let starts = text.split(&format!("```{language}\n")).map(str::to_owned).collect::<Vec<_>>();
    starts[1..].iter().map(|rest| rest.split_once("```").unwrap().0.to_owned()).collect()
}

/// Runs `script` in `folder`, where `trebuchet` is the program behind `wrapper`.
fn shell(folder: &Path, wrapper: &str, script: &str) -> Output {
    let script = format!("trebuchet() {{ {wrapper} \"$BINARY\" \"$@\"; }}\n{script}");
    let mut bash = Command::new("bash");
    bash.env("BINARY", BINARY).env("ROOT", env!("CARGO_MANIFEST_DIR"));
    bash.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).current_dir(folder);
    bash.args(["-ec", &script]).output().expect("bash is on the path")
}

#[test]
#[ignore = "needs Stockfish and TREBUCHET_DATA"]
fn every_command_succeeds_or_is_still_at_work() {
    const STILL_AT_WORK: i32 = 124;
    let inputs = tempfile::tempdir().unwrap();
    for (folder, table) in [("syzygy", "KQvK."), ("tables/3-4-5", "KRvK."), ("tables/6", "KQvK.")] {
        copy_tables(&inputs.path().join(folder), |name| name.starts_with(table));
    }
    let made = shell(inputs.path(), "", &format!("DATA='{}'{INPUTS}", data("").display()));
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));

    let lines = blocks("sh").concat().replace("\\\n", "");
    let is_ours = |line: &&str| line.starts_with("trebuchet") || line.contains("| trebuchet");
    let commands: Vec<_> = lines.lines().filter(is_ours).collect();
    assert!(commands.len() > 20, "{commands:?}");
    for command in commands {
        let folder = tempfile::tempdir().unwrap();
        let script = format!("cp -R '{}'/. .\n{command}", inputs.path().display());
        let Output { status, stderr, .. } = shell(folder.path(), "timeout 1.5", &script);
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(matches!(status.code(), Some(0 | STILL_AT_WORK)), "{command}: {stderr}");
    }
}

#[test]
#[ignore = "needs bash"]
fn every_output_is_shown_as_it_is_printed() {
    let examples = blocks("console");
    assert!(!examples.is_empty());
    for example in examples {
        let (command, shown) = example.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let output = shell(tempfile::tempdir().unwrap().path(), "", command);
        let printed = String::from_utf8(output.stdout).unwrap();
        let mut rest = &printed[..];
        for part in shown.split('…').map(str::trim) {
            let (_, after) =
                rest.split_once(part).unwrap_or_else(|| panic!("{part}\nis not in\n{printed}"));
            rest = after;
        }
    }
}
