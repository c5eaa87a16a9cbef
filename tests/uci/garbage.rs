//! Seeded nonsense, made of the words that the engine knows and of bytes that it does not.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::client::with_each_search;

/// Without `quit`, and without `Hash` and `Threads`, which would use all that they are given.
const STARTS: &str = "go|go|go|go ponder|go perft|position|position fen|position startpos moves|\
    position fen r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w|setoption|setoption name MultiPV value|\
    setoption name UCI_Chess960 value|setoption name UCI_LimitStrength value|\
    setoption name UCI_Elo value|setoption name UCI_ShowWDL value|setoption name Seed value|\
    setoption name Move Overhead value|setoption name BookFile value|\
    setoption name SyzygyPath value|genfens|ucinewgame|ponderhit|d|eval|help||";
const WORDS: &str = "wtime btime winc binc movestogo depth nodes mate movetime infinite ponder \
    searchmoves name value moves fen startpos seed book None true false <empty> 0 1 2 -1 7.5 1e300 \
    NaN 18446744073709551616 -9223372036854775808 e2e4 e7e5 e1g1 e1a1 e5d6 b7a8q 0000 O-O a9z0 w b \
    KQkq HAha - d6 8/8/8/8/8/8/8/8 k7/8/8/8/8/8/8/7K ♞ é";

fn line(rng: &mut StdRng) -> Vec<u8> {
    let [starts, words] = [STARTS.split('|').collect::<Vec<_>>(), WORDS.split(' ').collect()];
    let mut line = starts.choose(rng).expect("there are some").as_bytes().to_vec();
    for _ in 0..rng.random_range(0..5) {
        line.push(b' ');
        line.extend(words.choose(rng).expect("there are some").bytes());
    }
    if rng.random_ratio(1, 5) {
        line.insert(rng.random_range(0..=line.len()), rng.random());
    }
    line
}

#[test]
fn no_garbage_stops_the_engine_from_playing() {
    with_each_search(|uci| {
        let mut rng = StdRng::seed_from_u64(1);
        for _ in 0..300 {
            (0..6).for_each(|_| uci.send(line(&mut rng)));
            uci.send("stop");
            uci.ready();
        }
        assert_eq!(uci.position("6k1/8/6K1/8/8/8/8/R7 w").go("mate 1").best(), "a1a8");
    });
}
