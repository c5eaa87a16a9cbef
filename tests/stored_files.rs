//! Files that version 0.1 wrote, against what it printed of them. Its networks have few live
//! neurons, so that they compress well.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use trebuchet_eval::{Evaluator, Network, Nnue};
use trebuchet_learn::data::GameReader;
use trebuchet_learn::train::{Dataset, Settings, Trainer};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

fn unpacked(name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    GzDecoder::new(std::fs::File::open(stored(name)).unwrap()).read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn its_games_open_whole() {
    let games: Vec<_> =
        GameReader::open(stored("games-v1.tbg")).unwrap().map(Result::unwrap).collect();
    let positions: usize = games.iter().map(|game| game.samples().count()).sum();
    assert_eq!((games.len(), positions), (7, 363));
}

#[test]
fn its_network_evaluates_as_before_and_after_saving() {
    let network = Network::from_bytes(&unpacked("network-v3.nnue.gz")).unwrap();
    assert!(Network::from_bytes(&network.to_bytes()).unwrap() == network);
    for (fen, score) in [
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w", -25),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 b", -108),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p3/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 b", 13),
    ] {
        assert_eq!(Nnue::new(network.clone()).evaluate(&fen.parse().unwrap()), score, "{fen}");
    }
}

#[test]
fn its_checkpoint_resumes_with_every_loss_weight_and_moment() {
    const EPOCHS: usize = 44;
    let mut dataset = Dataset::default();
    dataset.add_file(&stored("games-v1.tbg"), |error| panic!("{error}")).unwrap();
    let mut settings = Settings::default();
    (settings.shape.width, settings.epochs, settings.rate) = (128, 400, 0.0);
    let (old, mut trainer) =
        (unpacked("checkpoint-v3.gz"), Trainer::new(&dataset, settings, None).unwrap());
    trainer.resume(&old).unwrap();

    let new = trainer.checkpoint();
    let from_the_epochs_on = &old[10..old.len() - 4];
    assert!(new[..new.len() - 4].ends_with(from_the_epochs_on));
    // At a rate of 0 the next epoch measures the weights as they were stored, but for rounding.
    trainer.step().unwrap();
    let [stored, measured] = [EPOCHS - 1, EPOCHS].map(|epoch| trainer.history()[epoch].held_out);
    assert_eq!(stored, 0.057_182_465);
    assert!((measured / stored - 1.0).abs() < 0.02, "{measured}");
}
