//! The network against its plain definition, and its file against damage.

use rand::prelude::*;
use trebuchet_movegen::{Color, Position};

use super::accumulators::Accumulators;
use super::kernels::Kernels;
use super::layout::*;
use super::*;
use crate::stored::Format;

/// `number` is given the limit of each weight.
fn filled(sizes: [usize; 4], mut number: impl FnMut(Scale) -> i32) -> Quantised {
    let [width, relation_width, king_buckets, hidden] = sizes;
    let shape = Shape { width, relation_width, king_buckets, hidden };
    let ([pieces, relations, fronts, tails], [(_, front), (_, tail)]) =
        (shape.lengths(), shape.head());
    let mut short = |length, scale| (0..length).map(|_| number(scale) as i16).collect();
    let (pieces, relations) = (short(pieces, Scale::INPUT), short(relations, Scale::INPUT));
    let fronts = short(fronts, front);
    Quantised {
        shape,
        pieces,
        relations,
        fronts,
        tails: (0..tails).map(|_| number(tail)).collect(),
    }
}

/// Weights with which some neurons of each layer are off, some on, and some saturated.
fn random_weights(sizes: [usize; 4]) -> Quantised {
    let mut rng = StdRng::seed_from_u64(1);
    filled(sizes, |scale| match scale {
        Scale::INPUT => rng.random_range(-40..=44),
        Scale::FRONT => rng.random_range(-40..=40),
        _ => rng.random_range(-scale.limit.min(900)..=scale.limit.min(900)),
    })
}

/// The network's definition, from scratch and in 64 bits.
fn reference(weights: &Quantised, position: &Position) -> i32 {
    let (mover, shape) = (position.side_to_move(), weights.shape);
    let mut relations = Vec::new();
    for_each_relation(position, |row| relations.push(row));
    let mut neurons = Vec::new();
    for side in [mover, !mover] {
        let perspective = Perspective::new(side, position.king(side), shape.king_buckets);
        let input = |square| perspective.input(position.piece_at(square).unwrap(), square);
        let rows: Vec<_> = position.occupied().map(input).chain([shape.inputs()]).collect();
        for neuron in 0..shape.width {
            let mut level: i64 =
                rows.iter().map(|row| i64::from(weights.pieces[row * shape.width + neuron])).sum();
            if side == mover && neuron < shape.relation_width {
                let table = &weights.relations[neuron / BLOCK * RELATION_ROWS * BLOCK..];
                let weight = |row: &usize| i64::from(table[row * BLOCK + neuron % BLOCK]);
                level += relations.iter().map(weight).sum::<i64>();
            }
            neurons.push(level.clamp(0, 255));
        }
    }
    let (bucket, [(front, _), (tail, _)]) = (bucket(position.occupied().len()), shape.head());
    let front: Vec<i64> =
        weights.fronts[bucket * front..][..front].iter().map(|&w| w.into()).collect();
    let tail: Vec<i64> = weights.tails[bucket * tail..][..tail].iter().map(|&w| w.into()).collect();
    let squares: Vec<_> = neurons.iter().map(|neuron| neuron * neuron).collect();
    let (output, first) = front.split_at(squares.len());
    let rest = match shape.hidden {
        0 => tail[0] * 255,
        _ => reference_layers(shape, &squares, first, &tail),
    };
    ((dot(&squares, output) + rest) * 250 / (255 * 255 * 64)) as i32
}

fn reference_layers(shape: Shape, squares: &[i64], front: &[i64], tail: &[i64]) -> i64 {
    let products: Vec<_> = squares.iter().map(|square| square / 512).collect();
    let (biases, rest) = tail.split_at(shape.hidden);
    let first = front
        .chunks(products.len())
        .zip(biases)
        .map(|(row, bias)| (dot(&products, row) + 16 * bias) >> 2);
    let mut activations = Vec::new();
    for group in first.collect::<Vec<_>>().chunks(16) {
        activations.extend(group.iter().map(|&level| level.clamp(0, 4096)));
        activations.extend(group.iter().map(|level| (level * level / 4096).min(4096)));
    }
    let (rows, rest) = rest.split_at(32 * activations.len());
    let second: [i64; 32] = std::array::from_fn(|neuron| {
        let column: Vec<_> = rows.chunks(32).map(|row| row[neuron]).collect();
        ((dot(&activations, &column) + 4096 * rest[neuron]) / 1024).clamp(0, 4096)
    });
    activations.extend(second.into_iter().chain([4096]));
    dot(&activations, &rest[32..])
}

fn dot(one: &[i64], other: &[i64]) -> i64 {
    assert_eq!(one.len(), other.len());
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

fn accumulators(weights: &Quantised) -> Accumulators {
    Accumulators::new(Network::from_quantised(weights).unwrap())
}

#[test]
fn incremental_equals_from_scratch_after_any_moves_and_take_backs() {
    let networks = [0, 16, 32].map(|hidden| random_weights([192, 128, 8, hidden]));
    let (mut all, mut rng) = (networks.each_ref().map(accumulators), StdRng::seed_from_u64(3));
    let (mut castles, mut en_passants, mut promotions) = (0, 0, 0);
    for game in 0..120 {
        let (weights, accumulators) = (&networks[game % 3], &mut all[game % 3]);
        let start = if game % 2 == 0 {
            Position::start()
        } else {
            Position::chess960(rng.random(), rng.random())
        };
        let mut line = vec![start];
        accumulators.reset();
        for _ in 0..400 {
            let position = *line.last().unwrap();
            if rng.random_bool(0.3) {
                assert_eq!(
                    accumulators.evaluate(&position),
                    reference(weights, &position),
                    "{position}"
                );
            }
            let moves = position.legal_moves();
            let rare = moves.iter().find(|mv| mv.is_castle() || mv.is_en_passant());
            match rare.or(moves.choose(&mut rng)) {
                Some(&mv) if line.len() == 1 || rng.random_bool(0.75) => {
                    castles += u32::from(mv.is_castle());
                    en_passants += u32::from(mv.is_en_passant());
                    promotions += u32::from(mv.promotion().is_some());
                    accumulators.push(position.change(mv));
                    line.push(position.play(mv));
                }
                _ => {
                    accumulators.pop();
                    line.pop();
                }
            }
        }
    }
    assert!(
        castles > 20 && en_passants > 20 && promotions > 20,
        "{castles} {en_passants} {promotions}"
    );
}

#[test]
fn every_kernel_equals_the_scalar_one() {
    let mut rng = StdRng::seed_from_u64(4);
    for (blocks, hidden) in (1..=MAX_WIDTH / BLOCK).zip([16, 0, 32].into_iter().cycle()) {
        let shape = Shape { width: blocks * BLOCK, relation_width: BLOCK, king_buckets: 1, hidden };
        let [(front, _), (tail, _)] = shape.head();
        let front: Vec<_> = (0..front).map(|_| rng.random_range(-127..=127)).collect();
        let tail: Vec<_> = (0..tail).map(|_| rng.random_range(-900..=900)).collect();
        let head = &Head::all(shape, &front, &tail)[0];
        // From no products at all to every one, and to the greatest.
        for levels in [-9..=0, -900..=99, -150..=150, 20..=60, 200..=i16::MAX] {
            let block = |_| Block(std::array::from_fn(|_| rng.random_range(levels.clone())));
            let neurons: Vec<_> = (0..2 * blocks).map(block).collect();
            let results = Kernels::available().map(|kernels| {
                let trace = head.forward_with(
                    kernels,
                    [&neurons[..1], &neurons[1..]],
                    &mut Products::default(),
                );
                (trace.first, trace.activations, trace.log_odds())
            });
            let results: Vec<_> = results.collect();
            assert!(results.iter().all(|result| Some(result) == results.last()), "{shape:?}");
        }
    }
}

#[test]
fn the_largest_weights_do_not_overflow_on_the_fullest_boards() {
    let boards = [
        "rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w",
        "qqqqqqqk/qqqqqqqq/qqqqqqqq/qqqqqqqq/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/KQQQQQQQ b",
    ];
    let signs = [(1, 1, 1), (1, 1, -1), (-1, -1, 1), (-1, 1, 1), (1, -1, 1)];
    let extremes = [0, 32].into_iter().flat_map(|hidden| {
        signs.map(|(piece, relation, head)| {
            let sign = |scale| if scale == Scale::INPUT { piece } else { head };
            let mut weights =
                filled([MAX_WIDTH, 128, 1, hidden], |scale| sign(scale) * scale.limit);
            weights.relations.fill(relation * MAX_INPUT_WEIGHT);
            weights
        })
    });
    for weights in extremes.chain([random_weights([192, 128, 8, 16])]) {
        for position in boards.map(|fen| fen.parse().unwrap()) {
            assert_eq!(accumulators(&weights).evaluate(&position), reference(&weights, &position));
        }
    }
}

#[test]
fn swapping_the_colours_or_the_wings_changes_nothing() {
    let fen = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R2K3R w";
    let setup = fen.parse::<Position>().unwrap().to_setup();
    let scores = [setup.with_colors_swapped(), setup.mirrored(), setup]
        .map(|setup| Nnue::default().evaluate(&Position::try_from(&setup).unwrap()));
    assert_eq!(scores, [scores[0]; 3]);
}

#[test]
fn a_lead_that_cannot_be_converted_counts_for_little() {
    let endings = [
        ("7k/8/6Kp/7P/6B1/8/8/8 b", true),
        ("7k/8/6Kp/7P/5B2/8/8/8 b", false),
        ("8/8/3k4/3b4/8/3K4/3R4/8 w", true),
        ("8/8/3k4/3r4/8/2B5/3RK3/8 w", true),
        ("8/8/3k4/3r4/8/8/3QK3/8 w", false),
        ("8/8/3k4/3b4/8/3K4/3RP3/8 w", false),
        ("8/8/3k4/3p4/8/8/2NNK3/8 w", true),
    ];
    for (fen, is_drawn) in endings {
        let position: Position = fen.parse().unwrap();
        assert_eq!(material::is_textbook_draw(&position, Color::White), is_drawn, "{fen}");
        let score = Nnue::default().evaluate(&position);
        assert_eq!(score.abs() < 50, is_drawn, "{fen}: {score}");
    }
}

#[test]
fn two_knights_hold_the_pawn_in_time_and_corner_the_king() {
    let score = |fen: &str| Nnue::default().evaluate(&fen.parse().unwrap());
    let held_too_late = score("8/8/4k3/8/2p5/2N5/4K3/6N1 w");
    let held_in_time = score("8/8/4k3/2p5/2N5/8/4K3/6N1 w");
    let cornered = score("7k/5K2/8/2p5/2N5/8/8/6N1 w");
    assert!(held_too_late.abs() < 50, "{held_too_late}");
    assert!(held_in_time > 100 && cornered > held_in_time + 100, "{held_in_time}, {cornered}");
    assert!(score("7k/5K2/8/p1p5/2N5/8/8/6N1 w") < 100, "the network judges several pawns");
    assert_eq!(score("6n1/4k3/8/2n5/2P5/4K3/8/8 b"), held_in_time);
}

#[test]
fn inputs_are_numbered_as_the_file_has_them() {
    let square = |name| trebuchet_movegen::Square::from_name(name).unwrap();
    let knight = trebuchet_movegen::Piece::BlackKnight;
    assert_eq!(
        Perspective::new(Color::White, square("c1"), 1).input(knight, square("b8")),
        7 * 64 + 57
    );
    assert_eq!(Perspective::new(Color::Black, square("e8"), 1).input(knight, square("b8")), 64 + 6);
    for (king, king_buckets, bucket) in
        [("g8", 8, 0), ("h7", 8, 1), ("e8", 8, 3), ("e8", 4, 1), ("f6", 2, 1), ("e1", 8, 7)]
    {
        let input =
            Perspective::new(Color::Black, square(king), king_buckets).input(knight, square("b8"));
        assert_eq!(input, 64 * (king_buckets + bucket) + 6, "{king}");
    }
    assert_eq!([2, 4, 5, 28, 29, 64].map(bucket), [0, 0, 1, 6, 7, 7]);
}

#[test]
fn a_file_comes_back_whole_and_any_damage_is_named() {
    let weights = random_weights([192, 128, 8, 16]);
    let bytes = Network::from_quantised(&weights).unwrap().to_bytes();
    assert_eq!(
        bytes[..16],
        [b"TBNN\x06\x00\xc0\x00\x80\x00\x08\x00\x10\x00", &weights.pieces[0].to_le_bytes()[..]]
            .concat()
    );
    assert_eq!(Network::from_bytes(&bytes).unwrap().to_quantised(), weights);

    let refusal = |bytes: &[u8]| Network::from_bytes(bytes).unwrap_err().to_string();
    let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
    assert!(refusal(b"").contains("not a Trebuchet network"));
    assert!(refusal(&bytes[..6]).contains("cut short"));
    assert!(refusal(&bytes[..bytes.len() - 1]).contains("cut short"));
    assert!(refusal(&[&bytes[..], &[0]].concat()).contains("corrupt"));
    assert!(refusal(&flipped(5)).contains("version 518"));
    let with_shape = |body: [u8; 6]| Format { magic: b"TBNN", versions: 5..=5 }.frame(body);
    assert!(refusal(&with_shape([66, 0, 64, 0, 1, 0])).contains("width 66"));
    assert!(refusal(&with_shape([64, 0, 128, 0, 1, 0])).contains("relation width 128"));
    for count in [0, 3, 16] {
        let message = refusal(&with_shape([64, 0, 64, 0, count, 0]));
        assert!(message.contains(&format!("king buckets, and not {count}")), "{message}");
    }
    let layered = Format { magic: b"TBNN", versions: 6..=6 }.frame([64, 0, 64, 0, 1, 0, 48, 0]);
    assert!(refusal(&layered).contains("neurons, and not 48"));
    assert!(refusal(&flipped(5000)).contains("corrupt"));
    for too_large in [Scale::INPUT, Scale::FRONT, Scale::LAYER] {
        let weights = filled([64, 64, 1, 16], |scale| -scale.limit - i32::from(scale == too_large));
        assert!(matches!(Network::from_quantised(&weights), Err(NetworkError::Range)));
    }
}
