//! The rule for output files, tried on each command that writes one.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::support::BINARY;

const MATCH: &str = "match --engine --engine --nodes 1 --max-moves 1 --hash 1 --games 2";
const SPSA: &str = "spsa --nodes 1 --max-moves 1 --hash 1 --games 2";

/// A command that writes the file `out` from the files of [`Folder::new`].
struct Writer {
    kind: &'static str,
    line: String,
}

fn writers() -> Vec<Writer> {
    let writer = |kind, line: &str| Writer { kind, line: line.into() };
    vec![
        writer("page", "solve mate.epd --mate 1 --hash 1 --html out"),
        writer("page", "analyse mate.epd --depth 1 --hash 1 --html out"),
        writer("page", "annotate mate.pgn --depth 1 --hash 1 --html out"),
        writer("analysis", "solve mate.epd --mate 1 --hash 1 --pgn out"),
        writer("analysis", "verify mate.pgn --depth 1 --hash 1 --pgn out"),
        writer("drawing", "pawns sum gap 2 --svg out"),
        writer("drawing", "pawns fortress --svg out"),
        writer("match games", &format!("{MATCH} --pgn out")),
        writer("match games", &format!("{SPSA} --pgn out")),
        writer("spsa checkpoint", &format!("{SPSA} --checkpoint out")),
        writer("weights", "tune games.tbg --epochs 1 --threads 1 --output out"),
        writer("games", "datagen out --nodes 20 --positions 100 --threads 1"),
        writer("network", "train games.tbg --width 64 --epochs 1 --threads 1 --output out"),
        writer("policy", "train games.tbg --model policy --epochs 1 --output out"),
        writer("moves left", "train games.tbg --model moves-left --epochs 1 --output out"),
    ]
}

/// What other programs and people write, some of it much like Trebuchet's own.
const FOREIGN: [&[u8]; 14] = [
    include_bytes!("stored/analysed-0.2.pgn"),
    b"trebuchet weights 1\n# my own\nend\n",
    b"T",
    b"TBNN and TBGM are magic numbers\n",
    b"trebuchet weights are in kilograms\n",
    b"[Event \"Trebuchet match at the club\"]\n[White \"Morphy\"]\n\n1. e4 e5 *\n\n",
    b"7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#;\n",
    b"<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\"><title>Club</title></head>\
      <body><footer>Trebuchet 0.2.0</footer></body></html>",
    b"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"9\" height=\"9\">\n\
      <title>A sum of pawn files</title></svg>\n",
    b"<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 9 9\">\
      <title>Loss by epoch</title></svg>\n",
    b"{\"format\": \"other\", \"games\": 2, \"parameters\": []}",
    b"\xff\xfen\0o\0t\0e\0s\0",
    b"\x1f\x8b\x08\0\0\0\0\0",
    &[0; 64],
];

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.path("mate.epd"), "7k/8/6K1/8/8/8/8/R7 w").unwrap();
        let solution = "[FEN \"7k/8/6K1/8/8/8/8/R7 w - - 0 1\"]\n\n1. Ra8# 1-0\n";
        fs::write(folder.path("mate.pgn"), solution).unwrap();
        folder.succeed(
            "datagen games.tbg --nodes 20 --positions 15000 --evaluator classical --threads 1",
        );
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, line: &str) -> Output {
        Command::new(BINARY).args(line.split(' ')).current_dir(&self.0).output().unwrap()
    }

    fn succeed(&self, line: &str) {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        // Or the next `spsa` would resume from it, and play nothing.
        let _ = fs::remove_file(self.path("spsa.json"));
    }

    fn files(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    /// The command must name the file, report nothing, and leave the whole folder as it was.
    fn assert_refuses(&self, line: &str, name: &str) {
        let before = self.files();
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{line}: {message}");
        assert!(message.contains(&format!("{name}: it holds something else")), "{line}: {message}");
        assert!(output.stdout.is_empty() && self.files() == before, "{line}");
    }

    fn assert_refuses_foreign_files(&self, line: &str, name: &str) {
        for content in FOREIGN {
            fs::write(self.path(name), content).unwrap();
            self.assert_refuses(line, name);
        }
        fs::remove_file(self.path(name)).unwrap();
    }
}

#[test]
fn no_command_writes_over_a_foreign_file() {
    let folder = Folder::new();
    writers().iter().for_each(|writer| folder.assert_refuses_foreign_files(&writer.line, "out"));
}

#[test]
fn a_file_of_ours_is_written_again_only_as_the_same_kind() {
    let folder = Folder::new();
    for first in writers() {
        fs::write(folder.path("out"), "").unwrap();
        folder.succeed(&first.line);
        assert!(fs::metadata(folder.path("out")).unwrap().len() > 0, "{}", first.line);
        for second in writers() {
            if second.kind == first.kind {
                folder.succeed(&second.line);
            } else {
                folder.assert_refuses(&second.line, "out");
            }
        }
    }
}

#[test]
fn a_text_of_ours_in_which_the_user_has_written_is_refused() {
    let (folder, texts) = (Folder::new(), ["page", "analysis", "drawing", "weights"]);
    for Writer { line, .. } in writers().into_iter().filter(|it| texts.contains(&it.kind)) {
        fs::write(folder.path("out"), "").unwrap();
        folder.succeed(&line);
        let ours = fs::read_to_string(folder.path("out")).unwrap();
        for edited in [ours.replacen(' ', " {mine} ", 1), ours + "1. e4 *\n"] {
            fs::write(folder.path("out"), &edited).unwrap();
            let message = String::from_utf8(folder.run(&line).stderr).unwrap();
            assert!(message.contains("out: it was changed after"), "{line}: {message}");
            assert_eq!(fs::read_to_string(folder.path("out")).unwrap(), edited);
        }
    }
}

#[test]
fn positions_and_games_to_learn_from_are_not_written_over() {
    let folder = Folder::new();
    for Writer { line, .. } in writers() {
        let input = if line.contains("games.tbg") { "games.tbg" } else { "mate.epd" };
        let book = if line.contains("--games") { " --openings mate.epd" } else { "" };
        folder.assert_refuses(&(line.replace(" out", &format!(" {input}")) + book), input);
    }
}

#[test]
fn the_default_checkpoint_is_under_the_rule_too() {
    let folder = Folder(TempDir::new().unwrap());
    fs::write(folder.path("spsa.json"), "{\"my\": \"settings\"}").unwrap();
    folder.assert_refuses(SPSA, "spsa.json");
}

#[test]
fn an_export_and_the_files_beside_a_network_spare_foreign_files() {
    let folder = Folder::new();
    let train = "train games.tbg --width 64 --epochs 1 --threads 1 --output net";
    for (line, name) in [
        ("train games.tbg --bulletformat --output out", "out"),
        (train, "net.svg"),
        (&format!("{train} --resume"), "net.checkpoint"),
    ] {
        folder.assert_refuses_foreign_files(line, name);
    }
    folder.assert_refuses("train games.tbg --bulletformat --output games.tbg", "games.tbg");
}

#[test]
fn a_generation_spares_every_foreign_file_in_its_folder() {
    let folder = Folder(TempDir::new().unwrap());
    let line = "generation . --positions 100 --nodes 20 --games 2 --threads 1";
    folder.assert_refuses_foreign_files(line, "best.nnue");
    fs::write(folder.path("best.nnue"), trebuchet_eval::Network::built_in().to_bytes()).unwrap();
    for name in [
        "games-1.tbg",
        "network-1.nnue",
        "network-1.nnue.svg",
        "network-1.nnue.checkpoint",
        "best-before-1.nnue",
        "report-1.json",
    ] {
        folder.assert_refuses_foreign_files(line, name);
    }
}
