//! The search against plain minimax, and along a forced line.

use rand::prelude::*;
use std::sync::Arc;

use trebuchet_eval::Shannon;
use trebuchet_movegen::{Game, Position};

use super::node::{NonPv, Pv, Task};
use super::{ForcedLines, Search};
use crate::job::Job;
use crate::score::Window;
use crate::strategy::{Thread, ThreadData};
use crate::transposition::TranspositionTable;
use crate::{Control, Depth, Limits, Params, Request, Score};

fn with_plain_search<R>(position: &Position, depth: Depth, work: fn(Search<Shannon>) -> R) -> R {
    let mut params = Params::default();
    // History only orders moves, which must not change the value.
    for switch in Params::SWITCHES.iter().filter(|&&switch| switch != "use_history") {
        params.set(switch, 0).unwrap();
    }
    let request = Request::new(Game::new(*position), Limits::depth(depth));
    let (table, tablebases) = (Arc::new(TranspositionTable::minimal()), Default::default());
    let job = Job::new(&request, params, &table, &tablebases, &Control::new(), 1);
    let data = &mut ThreadData::new(Shannon);
    work(Search::new(Thread { job: &job, index: 0, listener: &mut |_| {}, data }, params))
}

/// Every move to the full depth, with no window, over the search's own quiescence.
fn minimax(search: &mut Search<Shannon>, position: &Position, depth: Depth) -> Score {
    if depth == 0 {
        return search.quiesce::<Pv>(position, Window::FULL).unwrap();
    }
    let ply = search.path.ply();
    if ply > 0 && search.path.is_draw(position) {
        return Score::DRAW;
    }
    let scores = position.legal_moves().into_iter().map(|mv| {
        let mut child = *position;
        search.play(&mut child, mv, None).unwrap();
        let score = -minimax(search, &child, depth - 1);
        search.take_back();
        score
    });
    scores.max().unwrap_or(if position.in_check() { Score::mated_in(ply) } else { Score::DRAW })
}

/// Random play until few pieces are left, since an unpruned quiescence explodes on full boards.
fn sparse_position(rng: &mut StdRng, pieces: u32) -> Position {
    let mut game = Game::default();
    while game.position().occupied().len() > pieces {
        game.play(*game.position().legal_moves().choose(rng).unwrap());
        if game.outcome().is_some() {
            game = Game::default();
        }
    }
    *game.position()
}

#[test]
fn without_its_shortcuts_the_search_equals_minimax() {
    let mut rng = StdRng::seed_from_u64(1950);
    for (pieces, depth, positions) in [(16, 2, 20), (11, 3, 16), (7, 4, 8), (4, 5, 4)] {
        for _ in 0..positions {
            let position = sparse_position(&mut rng, pieces);
            let expected = with_plain_search(&position, depth, |mut search| {
                let request = &search.job.request;
                minimax(&mut search, request.game.position(), request.limits.depth.unwrap())
            });
            let found =
                with_plain_search(&position, depth, |search| search.deepen(&mut []).score());
            assert_eq!(found, expected, "{position} at depth {depth}");
        }
    }
}

#[test]
fn a_forced_move_is_searched_however_futile_the_quiet_moves_before_it() {
    let morphy = "kbK5/pp6/1P6/8/8/8/8/R7 w".parse().unwrap();
    let scores = with_plain_search(&morphy, 1, |mut search| {
        let position = *search.job.request.game.position();
        let mut at = position;
        let solution = ["Ra6", "bxa6", "b7"].map(|san| {
            let mv = at.parse_san(san).unwrap();
            at.advance(mv);
            mv
        });
        search.params = Params { use_table: false, use_history: false, ..Params::default() };
        search.root_depth = 4;
        [&[][..], &solution].map(|line| {
            search.forced_lines = ForcedLines::along(position, line);
            search.path.here().is_forced = true;
            let task = Task::new(Window::reaching(Score::from_centipawns(2000)), 1, false);
            search.search::<NonPv>(&position, task).unwrap().mate_in()
        })
    });
    assert_eq!(scores, [None, Some(2)]);
}
