//! Perft beside two other move generators: one thread, the last ply counted in bulk, no hash.
//!
//! Give the peers their best with `RUSTFLAGS="-C target-cpu=native"` and `--features cozy-chess/pext`.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use trebuchet_movegen::{Position, perft};

/// The customary perft positions, at depths that give each some millions of leaves.
const POSITIONS: [(&str, &str, u32); 6] = [
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5),
    ("kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4),
    ("ending", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6),
    ("promotions", "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 5),
    ("checks", "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4),
    ("middlegame", "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 4),
];

fn chess_perft(board: &chess::Board, depth: u32) -> u64 {
    chess::MoveGen::movegen_perft_test(board, depth as usize) as u64
}

fn cozy_perft(board: &cozy_chess::Board, depth: u32) -> u64 {
    let mut nodes = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            nodes += moves.len() as u64;
            false
        });
    } else {
        board.generate_moves(|moves| {
            for mv in moves {
                let mut next = board.clone();
                next.play_unchecked(mv);
                nodes += cozy_perft(&next, depth - 1);
            }
            false
        });
    }
    nodes
}

/// Runs one benchmark, unless it is filtered out, and gives the leaves a second of its fastest
/// count. Other load on the machine can only slow a count down.
fn measure(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    leaves: u64,
    count: impl Fn() -> u64,
) -> Option<f64> {
    let mut fastest = Duration::MAX;
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            let began = Instant::now();
            assert_eq!(count(), leaves);
            fastest = fastest.min(began.elapsed());
        });
    });
    (fastest < Duration::MAX).then(|| leaves as f64 / fastest.as_secs_f64())
}

/// The speeds of Trebuchet, `chess` and `cozy-chess`.
fn compare(criterion: &mut Criterion, name: &str, fen: &str, depth: u32) -> Option<[f64; 3]> {
    let ours: Position = fen.parse().expect("Trebuchet reads the FEN");
    let chess: chess::Board = fen.parse().expect("chess reads the FEN");
    let cozy: cozy_chess::Board = fen.parse().expect("cozy-chess reads the FEN");
    let leaves = perft(&ours, depth);
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(leaves)).sampling_mode(SamplingMode::Flat);
    let ours = measure(&mut group, "trebuchet", leaves, || perft(black_box(&ours), depth));
    let chess = measure(&mut group, "chess", leaves, || chess_perft(black_box(&chess), depth));
    let cozy = measure(&mut group, "cozy-chess", leaves, || cozy_perft(black_box(&cozy), depth));
    Some([ours?, chess?, cozy?])
}

fn main() -> io::Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let compared: Vec<_> = POSITIONS
        .into_iter()
        .filter_map(|(name, fen, depth)| Some((name, compare(&mut criterion, name, fen, depth)?)))
        .collect();
    if compared.is_empty() {
        return Ok(());
    }

    let mut out = io::stdout();
    writeln!(out, "million leaves a second  trebuchet  chess  cozy-chess  ratio")?;
    let mut product = 1.0;
    for (name, speeds) in &compared {
        let [ours, chess, cozy] = speeds.map(|speed| speed / 1e6);
        let ratio = ours / chess.max(cozy);
        product *= ratio;
        writeln!(out, "{name:<23} {ours:>10.0} {chess:>6.0} {cozy:>11.0} {ratio:>6.2}")?;
    }
    let mean = product.powf(1.0 / compared.len() as f64);
    writeln!(out, "Trebuchet over the faster peer, geometric mean: {mean:.2}")
}
