//! Static exchange evaluation against playing the exchange out.

use trebuchet_movegen::{Bitboard, Color, Move, Position, Role, Square};

use crate::samples::{mixed, position};

/// What `side` wins on `square`, where `target` stands, if it may also decline.
fn swap(position: &Position, square: Square, occupied: Bitboard, side: Color, target: Role) -> i32 {
    let attackers =
        |side, occupied| position.attackers(square, occupied) & occupied & position.by_color(side);
    let cheapest = Role::ALL.into_iter().find_map(|role| {
        (attackers(side, occupied) & position.by_role(role)).first().map(|from| (role, from))
    });
    match cheapest {
        None => 0,
        Some((Role::King, _)) if attackers(!side, occupied).any() => 0,
        Some((Role::King, _)) => target.value(),
        Some((role, from)) => {
            (target.value() - swap(position, square, occupied ^ from.bit(), !side, role)).max(0)
        }
    }
}

fn value(position: &Position, mv: Move) -> i32 {
    if mv.is_castle() {
        return 0;
    }
    let mover = position.mover(mv).role();
    let landed = mv.promotion().unwrap_or(mover);
    let occupied = position.occupied() & !(mv.from().bit() | mv.victim_square().bit());
    let reply = swap(position, mv.to(), occupied, !position.side_to_move(), landed);
    position.victim(mv).map_or(0, Role::value) + landed.value() - mover.value() - reply
}

#[test]
fn the_threshold_is_met_exactly_up_to_the_value_of_the_swap() {
    for position in mixed(6000) {
        for mv in position.legal_moves() {
            let value = value(&position, mv);
            for threshold in [i32::MIN, value - 250, value - 1, value, value + 1, 0, i32::MAX] {
                let gains = position.exchange_gains(mv, threshold);
                assert_eq!(gains, threshold <= value, "{mv:?} in {position} at {threshold}");
            }
        }
    }
}

#[test]
fn exchanges_have_the_values_counted_on_the_board() {
    for (fen, san, value) in [
        ("4k3/8/3p4/4p3/8/8/8/K3R3 w", "Rxe5", -400),
        ("4r2k/8/8/4p3/8/8/4R3/K3R3 w", "Rxe5", 100),
        ("8/8/4k3/4p3/8/8/4R3/K3R3 w", "Rxe5", 100),
        ("3r3k/8/8/3pP3/8/8/8/K7 w - d6", "exd6", 0),
        ("r6k/4P3/8/8/8/8/8/1K6 w", "e8=Q", -100),
    ] {
        let position = position(fen);
        let mv = position.parse_san(san).unwrap();
        assert!(
            position.exchange_gains(mv, value) && !position.exchange_gains(mv, value + 1),
            "{fen}"
        );
    }
}
