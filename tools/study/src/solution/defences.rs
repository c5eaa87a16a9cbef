//! What else the defender can try, and what the key threatens.

use trebuchet_movegen::Game;
use trebuchet_search::Score;

use super::inquiry::Inquiry;
use crate::laboratory::Run;
use crate::variation::Variation;

/// The defender's turns that are examined, in a mate and in a line that fades into an estimate.
const TURNS_OF_A_MATE: usize = 10;
const TURNS_OF_AN_ESTIMATE: usize = 4;
/// The replies to the key that are shown beside the main one, however poor.
const REPLIES_TO_THE_KEY: usize = 2;
/// A later defence is shown if it is within this many centipawns of the main one.
const SERIOUS_MARGIN: i32 = 150;

impl Inquiry<'_, '_> {
    /// The best alternatives to the defender's moves in the main line.
    pub fn main_defences(&mut self) -> Vec<Variation> {
        let Variation { moves, score, .. } = self.main_line.clone();
        let turns = if score.mate_in().is_some() { TURNS_OF_A_MATE } else { TURNS_OF_AN_ESTIMATE };
        let plies: Vec<usize> = (1..moves.len()).step_by(2).take(turns).collect();
        let mut defences = Vec::new();
        for &ply in &plies {
            let lines = if ply == 1 { REPLIES_TO_THE_KEY } else { 1 };
            let request =
                self.request_without(self.game_after(ply), moves[ply], lines, plies.len());
            let run = request.and_then(|request| self.laboratory.run("Defences", &request));
            let lines = run.iter().flat_map(|run| &run.result.lines);
            let variations = lines.map(|line| Variation::after(self.subject, &moves[..ply], line));
            defences.extend(variations.filter(|defence| ply == 1 || is_serious(defence, score)));
        }
        defences
    }

    /// After the key of a mate in `moves`, the longest defence for each way of going on.
    pub fn variations_of_the_mate(&mut self, moves: u32) -> Vec<Variation> {
        let Some(run) = self.prove("Defences", self.game_after(1), moves - 1, true) else {
            return Vec::new();
        };
        let main_line = &self.main_line.moves;
        let mut continuations = vec![main_line.get(2)];
        let mut variations = Vec::new();
        for line in run.result.lines.iter().filter(|line| line.score.is_loss()) {
            let is_main = line.moves.first() == main_line.get(1);
            if !is_main && !continuations.contains(&line.moves.get(1)) {
                continuations.push(line.moves.get(1));
                variations.push(Variation::after(self.subject, &main_line[..1], line));
            }
        }
        variations
    }

    /// What would follow the quiet key of a mate in `moves` if the defender could pass.
    pub fn threat(&mut self, moves: u32) -> Option<String> {
        let mut game = self.game_after(1);
        let start = game.pass().then(|| *game.position())?;
        let run = self.prove("The threat", game, moves - 1, false)?;
        if run.result.score().mate_in().is_some_and(|found| (1..moves as i32).contains(&found)) {
            return Some(format!("The key threatens {}.", start.san_line(run.result.best_line())));
        }
        let is_proved = run.proof.attack >= moves - 1;
        is_proved.then(|| "The key threatens no mate in time: it is zugzwang.".to_owned())
    }

    fn prove(&mut self, task: &str, game: Game, moves: u32, all_keys: bool) -> Option<Run> {
        let mut request = self.request.clone();
        (request.game, request.all_keys) = (game, all_keys);
        request.limits.mate = Some((moves > 0).then_some(moves)?);
        self.laboratory.run(task, &request)
    }
}

/// Whether a defence is nearly as good as the main one: against a mate, it lasts half as long.
fn is_serious(defence: &Variation, main_score: Score) -> bool {
    let plies_left = |score: Score| Some(score.plies_to_mate()? - defence.ply as i32);
    match (plies_left(defence.score), plies_left(main_score)) {
        (Some(plies), Some(main_plies)) => plies > 2 && 2 * plies >= main_plies,
        _ => defence.score - main_score <= SERIOUS_MARGIN,
    }
}
