//! The pages of `--html`.

use std::fs;
use std::process::Command;

use super::MORPHY;
use crate::support::{file_with, stdout};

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
        assert!(page.contains("<table") && page.contains("class=\"plot\""));
        let mut links = page.split(" href=\"").skip(1);
        assert!(links.all(|link| link.starts_with('#') || link.starts_with("data:")));
        assert!(!page.contains("src=") && !page.contains("url("));
    }
}

/// The page of a file that has a game twice.
fn page_of_games(command: &str, game: &str) -> String {
    let games = file_with(".pgn", format!("[Event \"{TITLE}\"]\n{game}\n\n").repeat(2));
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
        "`Ke3` is not legal",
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

/// What the first board shows at the start and after each action: a key, or a selector to click.
fn visit(page: &str, actions: &[&str]) -> Vec<String> {
    let script = include_str!("visitor.js");
    let visitor = format!(
        "<script type=\"module\" id=\"visitor\" title='{}'>{script}</script></body>",
        actions.join(";")
    );
    let page = file_with(".html", page.replace("</body>", &visitor));
    let profile = tempfile::tempdir().unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // Chromium refuses to run as root inside its sandbox.
        chromium.args((fs::metadata(profile.path()).unwrap().uid() == 0).then_some("--no-sandbox"));
    }
    chromium.arg(format!("--user-data-dir={}", profile.path().display())).arg(page.name());
    let document = String::from_utf8(chromium.output().expect("chromium starts").stdout).unwrap();

    let log = document.rsplit_once("<pre>").and_then(|(_, rest)| rest.split_once("</pre>"));
    log.expect("the visitor's script ran").0.lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "needs chromium"]
fn findings_and_the_graph_lead_to_their_positions_and_the_board_flips() {
    let log = visit(&page_of_games("verify", COOKED), &[".findings button", "f", "[data-key=f]"]);
    assert_eq!(
        log[1..],
        ["1.Rb8# Ra1 Kg6 Rb8 kh8", "1.Rb8# ka1 Rg1 Kb3 Rh8", "1.Rb8# Ra1 Kg6 Rb8 kh8"]
    );
    let log = visit(&page_of_games("annotate", FOOLS_GAME), &[".graph g:last-of-type rect"]);
    assert!(log[1].starts_with("2...Nc6 ") && log[1].contains("nc6"), "{log:?}");
}

#[test]
#[ignore = "needs chromium"]
fn the_board_follows_the_keys_and_the_mouse() {
    let actions = [
        "ArrowRight",
        "ArrowRight",
        "ArrowDown",
        "End",
        "ArrowLeft",
        "Home",
        "[aria-label=\"2.b7#\"]",
    ];
    let log = visit(&page("solve", &["--mate", "2"]), &actions);
    let [start, key, reply, other_reply, end, back, home, clicked] = &log[..] else {
        panic!("{log:?}")
    };
    assert_eq!(
        [start, key, home],
        ["Start Ra1 Pb6 pa7 pb7 ka8 bb8 Kc8", "1.Ra6 Ra6 Pb6 pa7 pb7 ka8 bb8 Kc8", start]
    );
    assert!(reply.starts_with("1...") && other_reply.starts_with("1...") && reply != other_reply);
    assert!(end.starts_with("2.") && back == other_reply, "{log:?}");
    assert_eq!(clicked, "2.b7# pa6 pa7 Pb7 ka8 bb8 Kc8");
}
