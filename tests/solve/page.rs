//! The pages of `--html`.

use std::fs;
use std::process::Command;

use super::MORPHY;
use crate::support::{BINARY, file_with, stdout};

const TITLE: &str = "</title><script>alert(1)</script> & <b>";

fn page(command: &str, flags: &[&str]) -> String {
    let positions = file_with(".epd", format!("{MORPHY} - - id \"{TITLE}\";"));
    let page = file_with(".html", "");
    stdout(&[&[command, positions.name(), "--hash", "8", "--html", page.name()], flags].concat());
    fs::read_to_string(page.name()).expect("the page was written")
}

#[test]
fn a_page_needs_no_other_file_and_a_title_stays_text() {
    for page in [page("solve", &["--mate", "2"]), page("analyse", &["--depth", "5"])] {
        assert!(page.contains("&lt;script&gt;alert(1)") && !page.contains("<b>"));
        assert_eq!(page.matches("<script").count(), 1);
        let mut links = page.split(" href=\"").skip(1);
        assert!(links.all(|link| link.starts_with('#') || link.starts_with("data:")));
        assert!(!page.contains("src=") && !page.replace("url(#", "").contains("url("));
        // Older browsers lack it.
        assert!(!page.contains("light-dark("));
    }
    assert!(page("analyse", &["--depth", "5"]).contains("class=\"plot\""));
}

/// The page of a file that has a game twice.
fn page_of_games(command: &str, game: &str) -> String {
    let games = file_with(
        ".pgn",
        format!("[Event \"{TITLE}\"]\n[White \"{TITLE}\"]\n{game}\n\n").repeat(2),
    );
    let page = file_with(".html", "");
    stdout(&[command, games.name(), "--nodes", "5000", "--hash", "1", "--html", page.name()]);
    fs::read_to_string(page.name()).expect("the page was written")
}

const FOOLS_GAME: &str = "\n1. f3 {<b>weak</b> <slot>} e5 2. g4 Nc6 *";
const COOKED: &str = "[FEN \"7k/8/6K1/8/8/8/8/RR6 w\"]\n\n1. Ra8# {<b>weak</b> <slot>} 1-0";

#[test]
fn several_reports_have_an_index_and_comments_stay_text() {
    assert!(!page("solve", &["--mate", "2"]).contains("<nav"));
    for page in [page_of_games("annotate", FOOLS_GAME), page_of_games("verify", COOKED)] {
        assert!(page.contains("href=\"#report-2\"") && page.contains("<section id=\"report-2\""));
        assert!(
            page.contains("&lt;b&gt;weak") && !page.contains("<b>") && !page.contains("<slot>")
        );
        assert_eq!(page.matches("<script").count(), 1);
    }
}

#[test]
fn the_page_shows_all_of_the_users_annotations_and_names_the_games_passed_over() {
    let page = page_of_games("annotate", include_str!("cases/everything.pgn"));
    let shown = [
        "Passed over",
        "no move to annotate",
        "<code>Ke3</code> is not legal",
        "Intro &lt;script&gt;alert(3)&lt;/script&gt; text.\nSecond",
        ">⩲<",
        "nested alt",
        "after inner var",
        "same move",
        ">→<",
        ">$255<",
        "after result",
        "1...--",
    ];
    let places = shown.map(|text| page.find(text).unwrap_or_else(|| panic!("{text}")));
    assert!(places.is_sorted(), "{places:?}");
}

/// Runs the checks of `browser/pages.js`.
fn read_in(browser: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/solve/browser/pages.js");
    let status = Command::new("node").args([script, BINARY, browser]).status();
    assert!(status.expect("node is on the path").success());
}

#[test]
#[ignore = "needs chromium and puppeteer-core"]
fn the_pages_work_in_chromium_on_a_desk_and_on_a_phone() {
    read_in("chromium");
}

#[test]
#[ignore = "needs firefox-esr and puppeteer-core"]
fn the_pages_work_in_firefox() {
    read_in("firefox-esr");
}
