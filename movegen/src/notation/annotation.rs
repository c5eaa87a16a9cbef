//! The signs and marks that annotators put around a move, and their numeric annotation glyphs.

use super::text::is_dash;

/// The Informator's signs, their spellings in ASCII, and the Windows-1252 characters that stand
/// for them in ChessBase's fonts. From 140 up the numbers are ChessBase's. A sign that PGN numbers
/// once for each side gets the first of its numbers. Each is shown in its first spelling.
const GLYPHS: [(u8, &[&str]); 30] = [
    (1, &["!"]),
    (2, &["?"]),
    (3, &["!!", "‼"]),
    (4, &["??", "⁇"]),
    (5, &["!?", "⁉"]),
    (6, &["?!", "⁈"]),
    (7, &["□", "™"]),
    (10, &["="]),
    (13, &["∞", "÷", "~"]),
    (14, &["⩲", "+=", "+/=", "²"]),
    (15, &["⩱", "=+", "=/+", "³"]),
    (16, &["±", "+/-"]),
    (17, &["∓", "-/+", "µ"]),
    (18, &["+-"]),
    (19, &["-+"]),
    (20, &["+--"]),
    (21, &["--+"]),
    (22, &["⨀", "⊙"]),
    (32, &["⟳", "↻"]),
    (36, &["↑"]),
    (40, &["→"]),
    (44, &["=∞", "=/∞", "∞/=", "=/~", "~/=", "⯹", "©"]),
    (132, &["⇆", "⇄"]),
    (138, &["⨁", "⊕"]),
    (140, &["∆", "Δ"]),
    (141, &["∇"]),
    (142, &["⌓", "¹"]),
    (143, &["≤"]),
    (145, &["RR"]),
    (146, &["N", "TN"]),
];
/// In characters.
const LONGEST_GLYPH: usize = 3;

/// Marks in letters that may be attached to a move, each before any other that it ends in.
const MARKS: [&str; 10] = ["e.p", "ep", "E.P", "EP", "ch", "mate", "zz", "ZZ", "TN", "RR"];
/// Marks that only stand alone: a diagram, various moves, and so on.
const LONE_MARKS: [&str; 5] = ["D", "R", "etc", "dis", "dbl"];

/// The move in `word`, which is empty if there is none, and the annotations after it.
pub(super) fn split(word: &str) -> (&str, &str) {
    let mut mv = word;
    loop {
        mv = mv.trim_end_matches(is_sign);
        let marked = MARKS.iter().find_map(|mark| mv.strip_suffix(mark));
        match marked.or_else(|| mv.strip_suffix('N').filter(|&before| !awaits_promotion(before))) {
            Some(before) => mv = before,
            None if LONE_MARKS.contains(&mv) => return ("", word),
            None => return word.split_at(mv.len()),
        }
    }
}

/// The length of the signs that open `text`, as "better is" opens `⌓12...Nf6`.
pub(super) fn prefix_length(text: &str) -> usize {
    let is_prefix = |sign: char| is_sign(sign) && (!sign.is_ascii() || "<>=".contains(sign));
    let longest = text.char_indices().nth(LONGEST_GLYPH).map_or(text, |(end, _)| &text[..end]);
    let (prefix, rest) = text.split_at(longest.len() - longest.trim_start_matches(is_prefix).len());
    // A letter before a square is a piece in some language.
    let has_letter = prefix.contains(|sign: char| sign.is_alphabetic() && sign != 'Δ');
    let is_numbered = rest.trim_start_matches(|sign: char| sign.is_ascii_digit()).starts_with('.');
    let names_its_piece = rest.starts_with(|sign: char| sign.is_ascii_uppercase());
    let precedes_a_move =
        rest.starts_with(|sign: char| sign.is_ascii_alphanumeric() || is_figurine(sign));
    if precedes_a_move && (!has_letter || is_numbered || names_its_piece) {
        prefix.len()
    } else {
        0
    }
}

/// The glyphs of a run of annotations, in order.
pub(super) fn glyphs(annotations: &str) -> Vec<u8> {
    let plain = annotations.replace(is_dash, "-");
    let (mut rest, mut found) = (plain.as_str(), Vec::new());
    // From the end, so that a check before `+-` is not taken for a part of it.
    while let Some((last, _)) = rest.char_indices().next_back() {
        let starts = rest.char_indices().rev().take(LONGEST_GLYPH).map(|(start, _)| start);
        let known = starts.filter_map(|start| Some((start, glyph(&rest[start..])?)));
        let longest = known.min_by_key(|&(start, _)| start);
        found.extend(longest.map(|(_, glyph)| glyph));
        rest = &rest[..longest.map_or(last, |(start, _)| start)];
    }
    found.reverse();
    found
}

/// How a numeric annotation glyph is printed: as its sign, or else as `$` and its number.
pub fn sign(glyph: u8) -> String {
    let known = GLYPHS.iter().find(|&&(number, _)| number == glyph);
    known.map_or_else(|| format!("${glyph}"), |(_, signs)| signs[0].into())
}

fn glyph(sign: &str) -> Option<u8> {
    GLYPHS.iter().find(|(_, signs)| signs.contains(&sign)).map(|&(glyph, _)| glyph)
}

/// Nearly all beyond ASCII is a sign, letters too, so that the code page cannot change a move.
/// The exceptions are the figurines, and the Cyrillic O of castling.
fn is_sign(sign: char) -> bool {
    if sign.is_ascii() {
        sign.is_whitespace() || "!?+#-=/<>~^|_@&.,:()".contains(sign)
    } else {
        !is_figurine(sign) && sign != 'О'
    }
}

fn is_figurine(sign: char) -> bool {
    matches!(sign, '♔'..='♟')
}

/// Whether it is a pawn's move to the last rank, after which `N` is a knight and no novelty.
fn awaits_promotion(mv: &str) -> bool {
    mv.starts_with(|first| matches!(first, 'a'..='h' | 'P' | '♙' | '♟'))
        && mv.trim_end_matches(['=', '(', '/', ' ']).ends_with(['1', '8'])
}
