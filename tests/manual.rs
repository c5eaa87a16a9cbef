//! The manual: its commands, run as they are printed, its links and its flags.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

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
"#;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.chain(["README.md", "CONTRIBUTING.md"].map(|name| root.join(name))).collect()
}

fn whole_text() -> String {
    pages().iter().map(|page| fs::read_to_string(page).unwrap()).collect()
}

/// Each part of `text` from an `opening` to the next `closing`.
fn enclosed(text: &str, opening: &str, closing: &str) -> Vec<String> {
    let starts = text.split(opening).skip(1);
    starts.map(|rest| rest.split_once(closing).unwrap().0.to_owned()).collect()
}

/// The blocks that are fenced as `language`.
fn blocks(language: &str) -> Vec<String> {
    enclosed(&whole_text(), &format!("```{language}\n"), "```")
}

/// A new folder with the files that the manual prints.
fn printed_files() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for block in enclosed(&whole_text(), "```text title=\"", "```") {
        let (name, content) = block.split_once("\"\n").unwrap();
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

/// Runs `script` in `folder`, where `trebuchet` is the program behind `wrapper`.
fn shell(folder: &Path, wrapper: &str, script: &str) -> Output {
    let script = format!("trebuchet() {{ {wrapper} \"$BINARY\" \"$@\"; }}\n{script}");
    let mut bash = Command::new("bash");
    bash.env("BINARY", BINARY);
    bash.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).current_dir(folder);
    bash.args(["-ec", &script]).output().expect("bash is on the path")
}

/// The flags in the help of `command` and of the commands below it.
fn flags(command: &[&str]) -> Vec<String> {
    let help = Command::new(BINARY).args(command).arg("-h").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let is_short_form = |word: &&str| word.len() == 3 && word.starts_with('-');
    let first_words =
        help.lines().filter_map(|line| line.split_whitespace().find(|it| !is_short_form(it)));
    let mut found: Vec<_> = first_words.filter(|it| it.starts_with("--")).map(Into::into).collect();
    for line in enclosed(&help, "Commands:\n", "\n\n").iter().flat_map(|list| list.lines()) {
        let name = line.strip_prefix("  ").unwrap().split(' ').next().unwrap();
        if !["", "help"].contains(&name) {
            found.extend(flags(&[command, &[name]].concat()));
        }
    }
    found
}

#[test]
fn every_flag_is_named() {
    let text = whole_text();
    let words: Vec<_> = text.split(|it: char| it != '-' && !it.is_alphanumeric()).collect();
    let mut flags = flags(&[]);
    assert!(flags.iter().any(|flag| flag == "--king-buckets"), "{flags:?}");
    flags.retain(|flag| !words.contains(&flag.as_str()));
    assert!(flags.is_empty(), "{flags:?}");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&it| it == '-' || it.is_alphanumeric()).collect()
    };
    for page in pages() {
        let links = enclosed(&fs::read_to_string(&page).unwrap(), "](", ")");
        for link in links.iter().filter(|link| !link.starts_with("https:")) {
            let (file, part) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?}: {link}");
            if !part.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|heading| anchor(heading) == part), "{page:?}: {link}");
            }
        }
    }
}

#[test]
#[ignore = "needs Stockfish and TREBUCHET_DATA"]
fn every_command_succeeds_or_is_still_at_work() {
    const STILL_AT_WORK: i32 = 124;
    let inputs = printed_files();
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
        let output = shell(printed_files().path(), "", command);
        let printed = String::from_utf8(output.stdout).unwrap();
        let mut rest = &printed[..];
        for part in shown.split('…').map(str::trim) {
            let (_, after) =
                rest.split_once(part).unwrap_or_else(|| panic!("{part}\nis not in\n{printed}"));
            rest = after;
        }
    }
}
