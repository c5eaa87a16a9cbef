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

#[test]
#[ignore = "needs chromium"]
fn the_board_follows_the_keys_and_the_mouse() {
    let visitor = format!("<script type=\"module\">{}</script></body>", include_str!("visitor.js"));
    let page = file_with(".html", page("solve", &["--mate", "2"]).replace("</body>", &visitor));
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
    let log: Vec<&str> = log.expect("the visitor's script ran").0.lines().collect();
    let [start, key, reply, other_reply, end, back, home, clicked] = log[..] else {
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
