//! The tree of a problem as a problemist reads it: nested in JSON, and as an indented outline.

use itertools::Itertools;
use serde::Serialize;

use crate::finding::Finding;
use crate::tree::{NodeId, Tree};
use crate::variation::wrap;

/// An outline stops at the deepest move that keeps it within this many lines.
const MOST_LINES: usize = 60;

/// A move of the side that mates, and all that follows it.
#[derive(Serialize)]
pub(super) struct Attack {
    san: String,
    uci: String,
    /// Counted from the diagram.
    mate_in: Option<i32>,
    dual: bool,
    short: bool,
    zugzwang: bool,
    /// One line from this move to the mate, if it has no threats and defences of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<String>,
    threats: Vec<Attack>,
    defences: Vec<Defence>,
    #[serde(skip)]
    node: NodeId,
}

#[derive(Serialize)]
struct Defence {
    san: String,
    uci: String,
    continuations: Vec<Attack>,
    #[serde(skip)]
    node: NodeId,
}

impl Attack {
    pub fn new(tree: &Tree, node: NodeId, chess960: bool) -> Self {
        let names = |node: NodeId| {
            tree[node]
                .mv
                .map(|mv| (tree.before(node).san(mv), mv.to_uci(chess960)))
                .unwrap_or_default()
        };
        let answers = |reply: NodeId| {
            Vec::from_iter(tree[reply].children.iter().map(|&it| Self::new(tree, it, chess960)))
        };
        let ((san, uci), has) = (names(node), |finding| tree[node].has(finding));
        let replies = tree[node].children.iter().copied().filter(|_| !has(Finding::OneLine));
        // A reply without a score stops no threat, and is only there to lead to the mate.
        let defences = replies.clone().filter(|&it| tree[it].score.is_some()).map(|node| {
            let (san, uci) = names(node);
            Defence { san, uci, continuations: answers(node), node }
        });
        Self {
            san,
            uci,
            mate_in: tree.score(node).and_then(|score| score.mate_in()),
            dual: has(Finding::Dual),
            short: has(Finding::ShortMate),
            zugzwang: has(Finding::Zugzwang),
            line: has(Finding::OneLine).then(|| tree.variation(node, chess960).san),
            defences: defences.collect(),
            threats: replies
                .filter(|&it| tree[it].has(Finding::Threat))
                .flat_map(answers)
                .collect(),
            node,
        }
    }
}

/// The `keys` with their play, a line for each variation.
pub(super) fn outline(tree: &Tree, keys: &[Attack]) -> String {
    let to_depth = |depth| {
        let mut outline = Outline { tree, is_shortened: false };
        let lines = Vec::from_iter(keys.iter().flat_map(|key| outline.attack(key, depth)));
        (lines, outline.is_shortened)
    };
    let moves = keys.iter().filter_map(|key| key.mate_in).max().unwrap_or_default();
    // The variations of a single key are always shown.
    let least = i32::from(keys.len() == 1);
    let fitting = (least + 1..moves).map(to_depth).take_while(|it| it.0.len() <= MOST_LINES).last();
    let (mut lines, is_shortened) = fitting.unwrap_or_else(|| to_depth(least));
    let note = "Shortened: --pgn, --html and --json have the rest.";
    lines.extend(is_shortened.then(|| (0, note.into())));
    lines.iter().map(|(level, text)| wrap(&"  ".repeat(1 + 2 * level), text)).join("\n")
}

struct Outline<'t> {
    tree: &'t Tree,
    is_shortened: bool,
}

/// Each with its level of indentation.
type Lines = Vec<(usize, String)>;

impl Outline<'_> {
    /// The move, and under it `depth` moves of its variations.
    fn attack(&mut self, attack: &Attack, depth: i32) -> Lines {
        let tree = self.tree;
        let mut head = tree.name(attack.node, true).unwrap_or_default();
        let is_one_line = depth == 0 || attack.line.is_some();
        let marks = [
            (tree[attack.node].ply == 1, "!"),
            (attack.dual, " (dual)"),
            (attack.short, " (short mate)"),
            (attack.zugzwang && !is_one_line, " zugzwang"),
        ];
        head.extend(marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)));
        if is_one_line {
            self.is_shortened |= tree.line(attack.node).any(|it| tree[it].children.len() > 1);
            let rest = tree.line(attack.node).skip(1).map_while(|it| tree.name(it, false));
            return vec![(0, [head].into_iter().chain(rest).join(" "))];
        }
        // Defences that have the same answer share their lines.
        let mut groups: Vec<(String, Lines)> = Vec::new();
        let is_only_reply =
            attack.threats.is_empty() && !attack.zugzwang && attack.defences.len() == 1;
        for defence in &attack.defences {
            let mut answers = self.quickest(&defence.continuations, depth - 1);
            let name = |has_number| tree.name(defence.node, has_number).unwrap_or_default();
            // Forced play runs on in one line.
            if is_only_reply && answers.iter().filter(|line| line.0 == 0).count() == 1 {
                answers[0].1.insert_str(0, &format!("{head} {} ", name(false)));
                return answers;
            }
            match groups.iter_mut().find(|group| group.1 == answers) {
                Some((names, _)) => names.extend([", ", &defence.san]),
                None => groups.push((name(true), answers)),
            }
        }
        let mut threats = self.quickest(&attack.threats, depth - 1);
        if threats.len() == 1 {
            head.extend(threats.pop().map(|line| format!(" threat: {}", line.1)));
        }
        let body =
            [("threat:".into(), threats)].into_iter().chain(groups).flat_map(|(reply, answers)| {
                let lead =
                    move |(level, text)| if level == 0 { format!("{reply} {text}") } else { text };
                answers.into_iter().map(move |line| (line.0, lead(line)))
            });
        [(0, head)].into_iter().chain(body.map(|it| (it.0 + 1, it.1))).collect()
    }

    /// The quickest of `attacks`. Mates on the move share a line.
    fn quickest(&mut self, attacks: &[Attack], depth: i32) -> Lines {
        let Some(first) = attacks.first() else { return Lines::new() };
        self.is_shortened |= attacks.iter().any(|it| it.mate_in != first.mate_in);
        let quickest = attacks.iter().filter(|it| it.mate_in == first.mate_in);
        let lines = Vec::from_iter(quickest.flat_map(|attack| self.attack(attack, depth)));
        if self.tree.next(first.node).is_some() {
            return lines;
        }
        vec![(0, lines.into_iter().map(|line| line.1).join(" or "))]
    }
}
