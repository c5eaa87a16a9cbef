//! Files that releases 0.1 and 0.2 wrote, against what they printed of them. The networks have few live
//! neurons, so that they compress well.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use trebuchet_eval::{Evaluator, Network, Nnue};
use trebuchet_learn::data::GameReader;
use trebuchet_learn::train::{Checkpoint, Dataset, Settings, Trainer};

pub fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

pub fn unpacked(name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    GzDecoder::new(std::fs::File::open(stored(name)).unwrap()).read_to_end(&mut bytes).unwrap();
    bytes
}

pub fn dataset(name: &str) -> Dataset {
    let mut dataset = Dataset::default();
    dataset.add_file(&stored(name), |error| panic!("{error}")).unwrap();
    dataset
}

#[test]
fn their_games_open_whole() {
    for (name, counts) in [("games-v1.tbg", (7, 363)), ("games-v2.tbg", (16, 413))] {
        let games: Vec<_> = GameReader::open(stored(name)).unwrap().map(Result::unwrap).collect();
        let positions: usize = games.iter().map(|game| game.samples().count()).sum();
        assert_eq!((games.len(), positions), counts);
    }
}

#[test]
fn their_networks_evaluate_as_before_and_after_saving() {
    let fens = [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 b",
        "r4rk1/1pp1qppp/p1np1n2/2b1p3/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 b",
    ];
    for (name, scores) in
        [("network-v3.nnue.gz", [-25, -108, 13]), ("network-v5.nnue.gz", [87, -267, 33])]
    {
        let network = Network::from_bytes(&unpacked(name)).unwrap();
        assert!(Network::from_bytes(&network.to_bytes()).unwrap() == network);
        assert_eq!(
            fens.map(|fen| Nnue::new(network.clone()).evaluate(&fen.parse().unwrap())),
            scores
        );
    }
}

#[test]
fn a_checkpoint_of_version_3_resumes_with_its_losses_and_weights() {
    const EPOCHS: usize = 44;
    let (dataset, checkpoint) =
        (dataset("games-v1.tbg"), Checkpoint::from_bytes(&unpacked("checkpoint-v3.gz")).unwrap());
    let mut settings = checkpoint.defaults(None);
    (settings.epochs, settings.rate) = (400, 0.0);
    let mut trainer = Trainer::resume(&dataset, settings, None, &checkpoint).unwrap();
    // At a rate of 0 the next epoch measures the weights as they were stored, but for rounding.
    trainer.step().unwrap();
    let [stored, measured] = [EPOCHS - 1, EPOCHS].map(|epoch| trainer.history()[epoch].held_out);
    assert_eq!(stored, 0.057_182_465);
    assert!((measured / stored - 1.0).abs() < 0.02, "{measured}");
}

#[test]
fn a_checkpoint_of_version_4_goes_on_as_its_release_did_and_for_its_own_job_only() {
    let (dataset, checkpoint) =
        (dataset("games-v2.tbg"), Checkpoint::from_bytes(&unpacked("checkpoint-v4.gz")).unwrap());
    let start = Network::from_bytes(&unpacked("network-v3.nnue.gz")).unwrap();
    let resume =
        |settings: Settings| Trainer::resume(&dataset, settings, Some(&start), &checkpoint);
    let mut settings = checkpoint.defaults(Some(&start));
    settings.epochs = 301;
    assert!(resume(settings).is_err());

    settings.epochs = 300;
    let mut trainer = resume(settings).unwrap();
    assert_eq!(trainer.history().len(), 35);
    (35..41).for_each(|_| trainer.step().unwrap());
    let last = trainer.history()[40];
    for (loss, printed) in [(last.training, 0.019_780), (last.held_out, 0.031_774)] {
        // That release took slightly longer steps on rare inputs.
        assert!((loss / printed - 1.0).abs() < 0.015, "{last:?}");
    }
}
