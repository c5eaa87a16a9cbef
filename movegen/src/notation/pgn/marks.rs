//! How Trebuchet tells its own annotations from the user's, so that a later run replaces only those.
//!
//! Each has a command `[%trebuchet …]` in its comment, which says what else is Trebuchet's. Words
//! and moves are claimed by their checksum, so they are the user's once the user has changed them.

use std::ops::Range;

use crc32fast::Hasher;

use super::Variation;
use super::tokens::{Lexeme, Token, Tokens};
use super::writer::without_braces;
use crate::Position;
use crate::notation::text::{Lines, is_escaped, is_invisible};

const COMMAND: &str = "[%trebuchet";
/// The tag that a [`note`] may claim.
pub const VERDICT_TAG: &str = "Verdict";

/// What a [`comment`] may say of a move. Any other words in a command are the user's.
const FINDINGS: [&str; 16] = [
    "cook",
    "dual",
    "minor dual",
    "suspected cook",
    "suspected dual",
    "refuted",
    "refutation",
    "not confirmed",
    "set play",
    "short mate",
    "inaccuracy",
    "mistake",
    "blunder",
    "missed mate",
    "threat",
    "zugzwang",
];

/// The comment for a move's score and findings, which also claims the glyph that it is given.
pub fn comment(score: Option<&str>, nag: Option<u8>, findings: &[&str]) -> String {
    debug_assert!(findings.iter().all(|finding| FINDINGS.contains(finding)), "{findings:?}");
    let nag = nag.map(|nag| format!("${nag}"));
    let claims = score.map(|_| "eval").into_iter().chain(nag.as_deref());
    let items = Vec::from_iter(claims.chain(findings.iter().copied())).join(", ");
    let score = score.map(|score| format!("[%eval {score}] ")).unwrap_or_default();
    if items.is_empty() { items } else { format!("{score}{COMMAND} {items}]") }
}

/// Words for a comment. They stand outside the command, which programs may hide. With `is_tag`
/// it also claims a [`VERDICT_TAG`] with the same words.
pub fn note(text: &str, is_tag: bool) -> String {
    let sum = checksum(without_braces(text).split_whitespace().rev());
    format!("{text} {COMMAND} note {sum}{}]", if is_tag { " tag" } else { "" })
}

/// Claims the moves of `line`, as a line of this `kind`, such as `better line`.
pub fn claim(line: &mut Variation, mut position: Position, kind: &str) {
    let mut moves = Vec::new();
    for mv in line.plies.iter().map_while(|ply| ply.mv) {
        moves.push(position.san(mv));
        position = position.play(mv);
    }
    let sum = checksum(moves.iter().map(String::as_str));
    if let Some(first) = line.plies.first_mut() {
        first.comment += &format!(" {COMMAND} {kind} {sum}]");
    }
}

/// Whether a comment [claims](claim) a line of this `kind`.
pub fn claims(comment: &str, kind: &str) -> bool {
    comment.contains(&format!("{COMMAND} {kind} "))
}

fn checksum<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut hasher = Hasher::new();
    words.for_each(|word| hasher.update(word.as_bytes()));
    format!("{:08x}", hasher.finalize())
}

/// A line of moves that is being read.
#[derive(Default)]
struct Line {
    start: usize,
    /// How many edits were made before it.
    edits: usize,
    moves: Vec<String>,
    /// The checksum by which it is claimed.
    claim: Option<String>,
    /// The glyphs of its last move.
    glyphs: Vec<Range<usize>>,
    /// How many annotations of the user's it has.
    annotations: usize,
}

/// A game's text without Trebuchet's marks. A line in which the user has written stays, with its claim.
pub(super) fn remove(text: &str) -> String {
    let mut tokens = Tokens::new(Lines::of(text.into()));
    let (mut line, mut outer, mut edits) = (Line::default(), Vec::new(), Vec::new());
    let (mut verdict, mut notes, mut moves_start) = (None, Vec::new(), text.len());
    let mut read = 0;
    while let Ok(Some(Lexeme { span, token, .. })) = tokens.next() {
        // Escaped lines and some signs are no tokens.
        line.annotations += usize::from(!text[read..span.start].trim().is_empty());
        read = span.end;
        match token {
            Token::Tag(name, value) if name == VERDICT_TAG => verdict = Some((span, value)),
            Token::Number(..) => {}
            Token::Move(..) => {
                moves_start = moves_start.min(span.start);
                line.moves.push(text[span].into());
                line.glyphs.clear();
            }
            Token::Glyphs(_) => {
                line.glyphs.push(span);
                line.annotations += 1;
            }
            Token::Comment(_)
                if text[span.clone()].contains(COMMAND) && text[span.start..].starts_with('{') =>
            {
                let comment = &text[span.start + 1..span.end - 1];
                let kept = line.clear(comment, text, &mut edits, &mut notes);
                edits.push((span, if kept.is_empty() { kept } else { format!("{{{kept}}}") }));
            }
            Token::Open => {
                let inner = Line { start: span.start, edits: edits.len(), ..Line::default() };
                outer.push(std::mem::replace(&mut line, inner));
            }
            Token::Close if let Some(parent) = outer.pop() => {
                let inner = std::mem::replace(&mut line, parent);
                let sum = checksum(inner.moves.iter().map(String::as_str));
                if inner.annotations == 0 && inner.claim == Some(sum) {
                    edits.truncate(inner.edits);
                    edits.push((inner.start..span.end, String::new()));
                } else {
                    line.annotations += 1;
                }
            }
            _ => line.annotations += 1,
        }
    }
    if let Some((span, value)) = verdict
        && notes.contains(&checksum(value.split_whitespace().rev()))
    {
        edits.push((span, String::new()));
    }
    apply(text, edits, moves_start)
}

impl Line {
    /// What remains of a comment. The glyphs that it claims are added to `edits`, and the
    /// checksums of the tags that it claims to `notes`.
    fn clear(
        &mut self,
        mut comment: &str,
        text: &str,
        edits: &mut Vec<(Range<usize>, String)>,
        notes: &mut Vec<String>,
    ) -> String {
        let (mut kept, mut has_words) = (String::new(), false);
        while let Some((mut before, rest)) = split_at_a_command(comment)
            && let Some((items, after)) = rest.split_once(']')
        {
            let (mut claim, mut words) = (String::new(), String::new());
            for item in items.split(',') {
                match item.split_whitespace().collect::<Vec<_>>()[..] {
                    ["eval"] => before = without_score(before),
                    ["note", sum, ref tag @ ..] => {
                        before = without_note(before, sum);
                        notes.extend(tag.first().map(|_| sum.into()));
                    }
                    [_, "line", sum] => {
                        (self.claim, claim) = (Some(sum.into()), format!(" {COMMAND}{items}]"));
                    }
                    [glyph] if glyph.starts_with('$') => {
                        if let Some(at) =
                            self.glyphs.iter().rposition(|it| text[it.clone()] == *glyph)
                        {
                            edits.push((self.glyphs.remove(at), String::new()));
                            self.annotations -= 1;
                        }
                    }
                    ref finding if FINDINGS.contains(&&*finding.join(" ")) => {}
                    _ => words.extend([" ", item.trim()]),
                }
            }
            has_words |= !before.trim().is_empty() || !words.is_empty();
            kept.extend([before.trim_end(), &claim, &words]);
            comment = after;
        }
        self.annotations += usize::from(has_words || !comment.trim().is_empty());
        (kept + comment).trim().into()
    }
}

/// The text before the first command, and its items with all that follows. One without items is not ours.
fn split_at_a_command(comment: &str) -> Option<(&str, &str)> {
    let mut parts = comment
        .match_indices(COMMAND)
        .map(|(at, _)| (&comment[..at], &comment[at + COMMAND.len()..]));
    parts.find(|(_, rest)| rest.starts_with(char::is_whitespace))
}

/// A score with a depth is another program's.
fn without_score(text: &str) -> &str {
    let is_ours = |(_, rest): &(&str, &str)| {
        rest.split_once(']')
            .is_some_and(|(score, after)| !score.contains(',') && after.trim().is_empty())
    };
    text.rsplit_once("[%eval").filter(is_ours).map_or(text, |(before, _)| before)
}

/// `text` without the words at its end that have this checksum.
fn without_note<'a>(text: &'a str, sum: &str) -> &'a str {
    let (mut hasher, mut rest) = (Hasher::new(), text.trim_end());
    while !rest.is_empty() {
        let (before, word) = rest.rsplit_once(char::is_whitespace).unwrap_or(("", rest));
        hasher.update(word.as_bytes());
        rest = before.trim_end();
        if u32::from_str_radix(sum, 16) == Ok(hasher.clone().finalize()) {
            return rest;
        }
    }
    text
}

/// What is removed takes with it the space that it came with, unless that keeps other things apart.
fn apply(text: &str, mut edits: Vec<(Range<usize>, String)>, moves_start: usize) -> String {
    edits.sort_by_key(|(span, _)| span.start);
    // Neighbours go as one, or the first would keep its line break for the second.
    edits.dedup_by(|(span, replacement), (earlier, kept)| {
        let gap = text.get(earlier.end..span.start).filter(|_| earlier.start > moves_start);
        let adjoins = replacement.is_empty()
            && kept.is_empty()
            && matches!(gap, Some(" " | "\n" | "\r" | "\r\n"));
        earlier.end = if adjoins { span.end } else { earlier.end };
        adjoins
    });
    let (mut edited, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        edited.extend([&text[copied..span.start], &replacement]);
        copied = span.end;
        let after = &text[copied..];
        if !replacement.is_empty() {
            continue;
        }
        if span.start < moves_start && text[span].starts_with('{') {
            copied += usize::from(after.starts_with(' '));
        } else if let Some(before) =
            edited.strip_suffix("\r\n").or(edited.strip_suffix([' ', '\r', '\n']))
        {
            let is_word = |sign: char| !sign.is_whitespace() && !"{}()[]*;".contains(sign);
            let line = before.rsplit(['\r', '\n']).next().unwrap_or_default();
            let ends_the_line = after.is_empty() || after.starts_with(['\r', '\n']);
            let is_safe = edited.ends_with(' ') || ends_the_line || can_be_joined(line);
            let joins_words = before.ends_with(is_word)
                && after.trim_start_matches(is_invisible).starts_with(is_word);
            if is_safe && !joins_words {
                edited.truncate(before.len());
            }
        }
    }
    edited + &text[copied..]
}

/// Whether what is put at the end of `line` is sure to be read.
pub(super) fn can_be_joined(line: &str) -> bool {
    !line.contains(';') && !is_escaped(line)
}
