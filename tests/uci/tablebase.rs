//! Syzygy tables. That no result is spoilt is checked by python-chess, in `clients.py`.

use std::fs;
use std::path::Path;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::client::{Uci, mentions, number, with_each_search};
use crate::support::data;

const QUEEN_AGAINST_ROOK: &str = "8/8/8/3k4/3r4/8/8/KQ6 w";

fn with_tables(test: impl Fn(&mut Uci)) {
    with_each_search(|uci| {
        let found = uci.set("SyzygyPath", data("syzygy").display());
        assert!(mentions(&found, "35 WDL and 35 DTZ tables of up to 4 men"), "{found:?}");
        test(uci);
    });
}

fn copy_tables(folder: &Path, is_wanted: impl Fn(&str) -> bool) {
    fs::create_dir_all(folder).expect("the folder is writable");
    for entry in fs::read_dir(data("syzygy")).expect("the data is there").flatten() {
        if is_wanted(&entry.file_name().to_string_lossy()) {
            let bytes = fs::read(entry.path()).expect("the data is there");
            fs::write(folder.join(entry.file_name()), bytes).expect("the folder is writable");
        }
    }
}

#[test]
fn missing_and_foreign_tables_are_named_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KQvKR.rtbw"), "<html>Not found</html>").unwrap();
    let path =
        std::env::join_paths([Path::new("./no tables/"), folder.path(), Path::new("")]).unwrap();
    let mut uci = Uci::start();
    let lines = uci.set("SyzygyPath", path.display());
    assert!(
        ["no tables/", "KQvKR.rtbw", "no tables are in use"]
            .iter()
            .all(|text| mentions(&lines, text))
    );
    assert_eq!(lines.len(), 3);
    assert_eq!(number(uci.position(QUEEN_AGAINST_ROOK).go("depth 4").verdict(), "tbhits"), 0);
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_win_is_20000_less_the_plies_to_the_tables() {
    with_tables(|uci| {
        let answer = uci.position(QUEEN_AGAINST_ROOK).go("depth 3");
        assert!(answer.score() == "cp 20000" && number(answer.verdict(), "tbhits") > 0);
        assert_eq!(uci.position("6k1/8/6K1/8/8/8/8/R7 w").go("depth 3").score(), "mate 1");
        assert_eq!(uci.position("7k/8/8/8/8/7P/8/5BK1 w").go("depth 3").score(), "cp 0");
    });
    let mut uci = Uci::start();
    uci.set("SyzygyPath", data("syzygy").display());
    let answer = uci.position("8/8/8/3k4/3r4/8/1n6/KQ6 w").go("depth 6");
    assert_eq!(answer.score(), "cp 19999");
    assert!(answer.best().ends_with("b2") && number(answer.verdict(), "tbhits") > 0);
    // Qxb7 enters the tables too, but it is mate.
    assert_eq!(uci.position("k7/1n6/1K6/7p/8/8/8/7Q w").go("depth 6").score(), "mate 1");
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn the_fifty_move_rule_and_the_probe_limit_are_respected() {
    with_tables(|uci| {
        uci.position(&format!("{QUEEN_AGAINST_ROOK} - - 90 100"));
        assert_eq!(uci.go("depth 2").score(), "cp 0");
        uci.set("Syzygy50MoveRule", false);
        assert_eq!(uci.go("depth 2").score(), "cp 20000");
        uci.set("SyzygyProbeLimit", 0);
        assert_eq!(number(uci.go("depth 2").verdict(), "tbhits"), 0);
    });
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn multipv_shows_the_worse_moves_too() {
    with_tables(|uci| {
        uci.set("MultiPV", 6);
        let answer = uci.position("4k3/8/4K3/4P3/8/8/8/8 w").go("depth 3");
        let mut scores: Vec<_> =
            answer.scored().rev().take(4).map(|line| number(line, "cp")).collect();
        scores.dedup();
        assert_eq!(scores, [0, 20_000]);
    });
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_partial_set_in_several_folders_is_used_as_far_as_it_goes() {
    let root = tempfile::tempdir().unwrap();
    let folders = ["three men", "four men"].map(|name| root.path().join(name));
    copy_tables(&folders[0], |name| name.len() == "KQvK.rtbw".len());
    copy_tables(&folders[1], |name| name == "KQvKR.rtbw");
    let mut uci = Uci::start();
    let path = std::env::join_paths(&folders).unwrap();
    assert!(mentions(&uci.set("SyzygyPath", path.display()), "6 WDL and 5 DTZ"));
    let answer = uci.position(QUEEN_AGAINST_ROOK).go("depth 4");
    assert!(mentions(&answer.lines, "dtz table KQvKR is missing"), "{answer:#?}");
    assert!(number(answer.verdict(), "tbhits") > 0 && number(answer.verdict(), "cp") > 0);
    assert!(!mentions(&uci.go("depth 4").lines, "missing"));
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn damaged_tables_never_stop_play() {
    let (mut rng, mut uci, mut was_noticed) = (StdRng::seed_from_u64(1), Uci::start(), false);
    for round in 0..40 {
        let folder = tempfile::tempdir().unwrap();
        copy_tables(folder.path(), |name| name.starts_with("KQvK") || name.starts_with("KRvK."));
        let path = folder.path().join(["KQvKR.rtbw", "KQvKR.rtbz"][round % 2]);
        let mut bytes = fs::read(&path).unwrap();
        let reach = if round % 4 < 2 { 200 } else { bytes.len() };
        (0..reach / 50).for_each(|_| bytes[rng.random_range(4..reach)] = rng.random());
        fs::write(&path, bytes).unwrap();
        uci.set("SyzygyPath", folder.path().display());
        let answer = uci.position(QUEEN_AGAINST_ROOK).go("depth 3");
        assert_ne!(answer.best(), "0000");
        was_noticed |= mentions(&answer.lines, "KQvKR is damaged");
    }
    assert!(was_noticed);
}
