//! The user's PGN comes out of `--pgn` as it went in, with our additions only.

use std::fs;
use std::path::Path;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use trebuchet_movegen::Position;

use super::written;
use crate::support::data;

const COMMANDS: [&str; 4] = ["annotate", "verify", "solve", "analyse"];
const QUICK: [&str; 2] = ["--depth=2", "--evaluator=shannon"];

const STARTS: [&str; 5] = [
    "",
    "{Before a game without tags}\n",
    "[Event \"a\"]\n[Annotator \"A\"]\n[Annotator \"B\"]\n[Variant \"Standard\"]\n[Site Paris]\n\n",
    "; Mine\n[Event \"b\"] [Verdict \"sound\"]\n[Result \"0-1\"]\n{One.\n\nTwo.} ",
    "[Event \"c\"]\n[FEN \"6k1/5ppp/8/8/8/8/r4PPP/1R4K1 w - - 0 1\"]\n\n",
];
const NOTES: &str = " $2|?!| $4| →|±|\u{a0}N| {(mistake) (dual)}|{[%eval 0.25,40]}| {}| Diagram\
    | ; a } (cook)\n|\n% escaped\n| {é\n% 50\n\n1. e4}| ({only words})|\u{200b}| (better line)";
const ENDS: [&str; 9] = [
    " *\n\n",
    " 1-0 {after}\n\n% between\n{games}\n",
    " 1/2-1/2\n",
    " +:-\n\n",
    " Ke9 {bad} *\n\n",
    " (1. e4 *\n\n[Event \"d\"]\n1. d4 *\n",
    " {never closed\n\n[Event \"e\"]\n[Variant \"Atomic\"]\n1. e4 *\n",
    " *\n\n[Event \"f\"]\n\n{Forfeit} 1-0\n\n",
    " *\n1. e4 e5\n1. d4\n1. c4 *\n",
];

fn moves(random: &mut StdRng, mut position: Position, depth: u32) -> String {
    let mut text = String::new();
    let notes: Vec<_> = NOTES.split('|').collect();
    for ply in 0..random.random_range(1..8 >> depth) {
        let Some(&mv) = position.legal_moves().choose(random) else { break };
        let space = if ply == 0 { "" } else { [" ", "\n", "  "].choose(random).unwrap() };
        text += &format!("{space}{}", position.san_line(&[mv]));
        while random.random_bool(0.5) {
            if depth < 2 && random.random_bool(0.4) {
                text += &format!(" ({})", moves(random, position, depth + 1));
            } else {
                text += notes.choose(random).unwrap();
            }
        }
        position = position.play(mv);
    }
    text
}

fn generated(random: &mut StdRng, games: usize) -> String {
    let mut text = String::new();
    for _ in 0..games {
        let start = STARTS.choose(random).unwrap();
        let fen = start.split_once("FEN \"").and_then(|(_, rest)| rest.split_once('"'));
        let position = fen.map_or(Position::start(), |(fen, _)| fen.parse().unwrap());
        text.extend([start, &*moves(random, position, 0), ENDS.choose(random).unwrap()]);
    }
    text.replace('\n', ["\n", "\r\n"].choose(random).unwrap())
}

/// Takes out our additions, by the manual's account of them.
fn without_ours(output: &str) -> String {
    let text = output.rsplit_once("% Generator: Trebuchet").map_or(output, |(text, _)| text);
    let mut text = text.replace("\r\n", "\n").replace("\n[AnalysedBy \"Trebuchet\"]", "");
    while let Some(claim) = text.find(" tag]") {
        text.replace_range(claim..claim + " tag".len(), "");
        let tag = text[..claim].rfind("\n[Verdict ").unwrap();
        text.replace_range(tag..=tag + text[tag..].find(']').unwrap(), "");
    }
    while let Some(mark) = text.rfind("[%trebuchet") {
        let open = text[..mark].rfind('{').unwrap();
        let (mut start, mut end) = (open - 1, mark + text[mark..].find('}').unwrap() + 1);
        let comment = text[open + 1..end].replace('\n', " ");
        if comment.contains("[%trebuchet main line") {
            start = text[..open].rfind("1. ").unwrap() - 1;
            end += text[end..].find(" 1-0").unwrap();
        } else if comment.contains(" line ") {
            start = text[..open].rfind('(').unwrap() - 1;
            let mut depth = 1;
            let closes = |sign| {
                depth += i32::from(sign == '(') - i32::from(sign == ')');
                depth == 0
            };
            end += text[end..].find(closes).unwrap() + 1;
        } else if comment.contains('$') {
            start = text[..open].rfind('$').unwrap() - 1;
        } else if text[..open].ends_with("\n\n") || text[..open].ends_with("]\n") {
            (start, end) = (open, end + 1);
        }
        text.replace_range(start..end, "");
    }
    text.trim_end().into()
}

/// Runs `command` on the input and then on its own output, which it returns.
fn assert_kept(command: &str, input: impl AsRef<[u8]>, text: &str, flags: &[&str]) -> [String; 2] {
    let flags = [&QUICK, flags].concat();
    let once = written(command, input, &flags);
    let passes = [written(command, &once, &flags), once];
    for output in &passes {
        let (kept, text) = (without_ours(output), without_ours(text));
        let difference = kept.lines().zip(text.lines()).find(|(kept, line)| kept != line);
        assert!(
            kept == text && ["[%trebuchet", "\"Trebuchet\"]"].iter().any(|it| output.contains(it)),
            "{command} {flags:?}: {difference:?}"
        );
    }
    passes
}

#[test]
fn generated_games_are_kept_byte_for_byte_wherever_the_work_ends() {
    let mut random = StdRng::seed_from_u64(1950);
    for round in 0..8 {
        let (command, text) = (COMMANDS[round % 4], generated(&mut random, 25));
        let [twice, once] = assert_kept(command, &text, &text, &[]);
        assert!(once == twice || !COMMANDS[..2].contains(&command), "{once}{twice}");
        let count = format!("--count={}", random.random_range(3..20));
        assert_kept(command, &once, &text, &[&count, "--ply=1"]);
    }
}

#[cfg(unix)]
#[test]
fn an_interruption_at_any_point_loses_no_record() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use crate::support::{BINARY, file_with};

    let mut random = StdRng::seed_from_u64(1997);
    for round in 0..12 {
        // The warning on the first record shows that the handler is in place.
        let text = format!("nonsense *\n{}", generated(&mut random, 300));
        let [input, output] = [&*text, ""].map(|content| file_with(".pgn", content));
        let mut command = Command::new(BINARY);
        command.args([COMMANDS[round % 2], input.name(), "--pgn", output.name(), "--hash=1"]);
        command.args(["--nodes=2000", "--threads=2", "--json"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut warnings = BufReader::new(child.stderr.take().unwrap());
        warnings.read_line(&mut String::new()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(random.random_range(0..100)));
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
        let report = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert!(report.contains("\"complete\": false"), "{report}");
        assert!(without_ours(&fs::read_to_string(output.name()).unwrap()) == without_ours(&text));
    }
}

fn assert_file_is_kept(path: &Path, commands: &[&str], flags: &[&str]) {
    let bytes = fs::read(path).unwrap();
    let latin_1 = || bytes.iter().copied().map(char::from).collect();
    let text = String::from_utf8(bytes.clone()).unwrap_or_else(|_| latin_1());
    commands.iter().for_each(|command| _ = assert_kept(command, &bytes, &text, flags));
}

#[test]
fn the_users_own_marks_and_those_of_release_0_2_are_kept() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let cases = fs::read_dir(tests.join("solve/cases")).unwrap().map(|it| it.unwrap().path());
    for path in cases.chain([tests.join("stored/analysed-0.2.pgn")]) {
        assert_file_is_kept(&path, &COMMANDS[..2], &[]);
    }
    assert_file_is_kept(&tests.join("solve/cases/everything.pgn"), &COMMANDS, &["--ply=4"]);
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn published_games_are_kept() {
    for file in fs::read_dir(data("pgn")).unwrap().map(|it| it.unwrap().path()) {
        assert_file_is_kept(&file, &COMMANDS, &[]);
        assert_file_is_kept(&file, &COMMANDS[..1], &["--count=1", "--ply=2"]);
    }
}
