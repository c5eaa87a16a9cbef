//! The Lichess puzzle database: a table whose `Moves` begin with the opponent's.

use std::io::{Cursor, SeekFrom};

use trebuchet_movegen::Position;
use trebuchet_movegen::notation::text::{Line, Lines, ReadError};

use super::goal::Goal;
use super::problem::{Problem, Question};

const MAX_COLUMNS: usize = 1000;
const MAX_PLIES: usize = 1000;

pub(super) struct Reader {
    lines: Lines,
    layout: Option<Layout>,
}

type Splitter = csv::Reader<Cursor<String>>;

/// How a row is split, and which field is which.
struct Layout {
    splitter: Splitter,
    fen: usize,
    moves: usize,
    id: Option<usize>,
    themes: Option<usize>,
}

pub(super) fn begins_table(text: &str) -> bool {
    Layout::detect(text).is_some()
}

impl Layout {
    /// From a header, or from a row of the older dumps, which have none.
    fn detect(text: &str) -> Option<Self> {
        b",;\t|".iter().find_map(|&delimiter| {
            let mut splitter = csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(Cursor::default());
            let fields = split(&mut splitter, text);
            let column = |name: &str| {
                let names =
                    |field: &String| field.replace([' ', '_'], "").eq_ignore_ascii_case(name);
                fields.iter().position(names)
            };
            if let (Some(fen), Some(moves)) = (column("FEN"), column("Moves")) {
                let (id, themes) = (column("PuzzleId"), column("Themes"));
                return Some(Self { splitter, fen, moves, id, themes });
            }
            let is_row = fields.len() > 2 && fields[1].parse::<Position>().is_ok();
            is_row.then_some(Self { splitter, fen: 1, moves: 2, id: Some(0), themes: Some(7) })
        })
    }
}

/// A line at a time, so that an open quote spoils one row and not the rest of the file.
fn split(splitter: &mut Splitter, text: &str) -> Vec<String> {
    text.clone_into(splitter.get_mut().get_mut());
    let rewound = splitter.seek_raw(SeekFrom::Start(0), csv::Position::new());
    let row = rewound.ok().and_then(|()| splitter.records().next()?.ok()).unwrap_or_default();
    row.iter().take(MAX_COLUMNS).map(|field| field.trim().to_owned()).collect()
}

impl Reader {
    pub fn new(lines: Lines) -> Self {
        Self { lines, layout: None }
    }

    /// `None` for a line that is not meant as a puzzle.
    fn parse(&mut self, line: &Line) -> Option<Result<Problem, String>> {
        if line.text.trim_matches([',', ';', '"', ' ', '\t']).is_empty()
            || line.text.starts_with("sep=")
        {
            return None;
        }
        if self.layout.is_none() {
            self.layout = Layout::detect(&line.text);
        }
        let parsed = match &mut self.layout {
            None => Err("this is neither a puzzle nor a header with FEN and Moves".into()),
            Some(layout) => {
                let fields = split(&mut layout.splitter, &line.text);
                if fields.get(layout.fen).is_some_and(|fen| fen.eq_ignore_ascii_case("FEN")) {
                    return None;
                }
                puzzle(layout, &fields, line.number)
            }
        };
        // A row whose first field is empty may begin with a semicolon, and is no comment.
        let is_comment = line.is_blank_or_comment() && !line.text.starts_with(';');
        (parsed.is_ok() || !is_comment).then_some(parsed)
    }
}

impl Iterator for Reader {
    type Item = Result<Problem, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = match self.lines.next()? {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            if let Some(parsed) = self.parse(&line) {
                return Some(
                    parsed.map_err(|cause| ReadError::new(self.lines.name(), line.number, cause)),
                );
            }
        }
    }
}

fn puzzle(layout: &Layout, fields: &[String], line: u64) -> Result<Problem, String> {
    let field = |column: usize| fields.get(column).map_or("", String::as_str);
    let start: Position = field(layout.fen).parse().map_err(|error| format!("FEN: {error}"))?;
    Ok(Problem {
        line,
        id: layout.id.map(field).filter(|id| !id.is_empty()).map(String::from),
        themes: layout.themes.map_or("", field).split_whitespace().map(String::from).collect(),
        warnings: Vec::new(),
        start,
        chess960: start.has_chess960_castling(),
        questions: questions(start, field(layout.moves))
            .map_err(|cause| format!("Moves: {cause}"))?,
    })
}

fn questions(mut position: Position, moves: &str) -> Result<Vec<Question>, String> {
    let (mut questions, mut lead_in) = (Vec::new(), Vec::new());
    for (ply, text) in moves.split_whitespace().enumerate() {
        if ply == MAX_PLIES {
            return Err(format!("there are more than {MAX_PLIES}"));
        }
        let mv = position.parse_san(text).map_err(|error| error.to_string())?;
        if ply % 2 == 1 {
            // As on Lichess, any mate will do.
            let mut others = position.legal_moves();
            others.retain(|other| *other != mv && position.play(*other).is_checkmate());
            let goal = Goal { best: [mv].into_iter().chain(others).collect(), ..Goal::default() };
            questions.push(Question { lead_in: std::mem::take(&mut lead_in), goal });
        }
        lead_in.push(mv);
        position = position.play(mv);
    }
    if questions.is_empty() {
        return Err("expected the opponent's move and then the solution".into());
    }
    Ok(questions)
}
