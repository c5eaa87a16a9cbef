//! Each candidate's score against depth. The scale is even in win probability, so that a mate fits
//! on it and a lost move does not flatten the others.

use maud::{Markup, html};
use trebuchet_search::{Depth, Score};

use crate::table::{Point, Row, win_probability};

/// How many colours the style sheet has, and so how many moves are drawn.
const COLORS: usize = 8;

const WIDTH: f64 = 460.0;
const HEIGHT: f64 = 250.0;
const LEFT: f64 = 46.0;
const RIGHT: f64 = WIDTH - 74.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = HEIGHT - 38.0;
/// The least distance between labels that stand one above the other.
const LINE_HEIGHT: f64 = 15.0;
/// Scores that may label the scale, roundest first.
const TICKS: [i32; 13] = [0, 400, 200, 800, 100, 600, 300, 50, 150, 250, 25, 75, 125];

pub(super) fn color(index: usize) -> String {
    format!("color-{}", index % COLORS)
}

struct Axes {
    last_depth: Depth,
    lowest: f64,
    highest: f64,
}

impl Axes {
    fn around(rows: &[Row]) -> Option<Self> {
        const MARGIN: f64 = 0.04;
        let points = || rows.iter().flat_map(|row| &row.by_depth);
        let probabilities = || points().map(|point| point.win_probability);
        Some(Self {
            last_depth: points().map(|point| point.depth).max().filter(|&depth| depth > 1)?,
            lowest: (probabilities().fold(1.0, f64::min) - MARGIN).max(0.0),
            highest: (probabilities().fold(0.0, f64::max) + MARGIN).min(1.0),
        })
    }

    fn x(&self, depth: Depth) -> f64 {
        (LEFT + (RIGHT - LEFT) * f64::from((depth - 1).max(0)) / f64::from(self.last_depth - 1))
            .round()
    }

    fn y(&self, probability: f64) -> f64 {
        (BOTTOM - (BOTTOM - TOP) * (probability - self.lowest) / (self.highest - self.lowest))
            .round()
    }

    fn place(&self, point: &Point) -> (f64, f64) {
        (self.x(point.depth), self.y(point.win_probability))
    }

    fn score_ticks(&self) -> Vec<(f64, String)> {
        let estimates =
            TICKS.into_iter().flat_map(|centipawns| [centipawns, -centipawns]).map(|centipawns| {
                let sign = ["−", "", "+"][(centipawns.signum() + 1) as usize];
                let label = format!("{sign}{}", f64::from(centipawns.abs()) / 100.0);
                (win_probability(Score::from_centipawns(centipawns)), label)
            });
        let mut ticks: Vec<(f64, String)> = Vec::new();
        for (probability, label) in
            [(1.0, "won".into()), (0.0, "lost".into())].into_iter().chain(estimates)
        {
            let y = self.y(probability);
            let has_room = ticks.iter().all(|(other, _)| (other - y).abs() >= 1.25 * LINE_HEIGHT);
            if has_room && (TOP..=BOTTOM).contains(&y) {
                ticks.push((y, label));
            }
        }
        ticks
    }

    fn depth_ticks(&self) -> impl Iterator<Item = Depth> {
        let step =
            [1, 2, 5, 10, 20].into_iter().find(|step| self.last_depth / step <= 10).unwrap_or(50);
        (step..=self.last_depth).step_by(step as usize)
    }
}

pub(super) fn plot(rows: &[Row], color_of: impl Fn(&str) -> String) -> Markup {
    let rows = &rows[..rows.len().min(COLORS)];
    let has_curve = rows.iter().any(|row| row.by_depth.len() > 1);
    let Some(axes) = Axes::around(rows).filter(|_| has_curve) else { return html! {} };
    html! {
        svg.plot viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label="Each move's score in pawns against depth" {
            @for (y, label) in axes.score_ticks() {
                line.zero[label == "0"] x1=(LEFT) x2=(RIGHT) y1=(y) y2=(y) {}
                text x=(LEFT - 8.0) y=(y + 4.0) text-anchor="end" { (label) }
            }
            @for depth in axes.depth_ticks() {
                text x=(axes.x(depth)) y=(BOTTOM + 17.0) text-anchor="middle" { (depth) }
            }
            text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 4.0) text-anchor="middle" { "Score in pawns, by depth" }
            @for (row, y) in labels(rows, &axes).into_iter().rev() {
                g.(color_of(&row.san)) {
                    path d=(curve(&row.by_depth, &axes)) {}
                    @for point in &row.by_depth {
                        @let (x, y) = axes.place(point);
                        @let score = point.cp.map_or("decided".into(), |cp| format!("{:+.2}", cp / 100.0));
                        circle cx=(x) cy=(y) r="2.2" { title { (row.san) " at depth " (point.depth) ": " (score) } }
                    }
                    text x=(RIGHT + 8.0) y=(y + 4.0) { (row.san) }
                }
            }
        }
    }
}

/// The curve has a gap where the move was not among the best.
fn curve(points: &[Point], axes: &Axes) -> String {
    let mut previous = None;
    let segment = |point: &Point| {
        let follows = previous.replace(point.depth) == Some(point.depth - 1);
        let (x, y) = axes.place(point);
        format!("{}{x} {y}", if follows { 'L' } else { 'M' })
    };
    points.iter().map(segment).collect()
}

/// The height of each move's name: that of its last score, moved to keep clear of the others.
fn labels<'a>(rows: &'a [Row], axes: &Axes) -> Vec<(&'a Row, f64)> {
    let height = |row: &'a Row| Some((row, axes.place(row.by_depth.last()?).1));
    let mut labels: Vec<_> = rows.iter().filter_map(height).collect();
    labels.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut highest, count) = (TOP, labels.len());
    for (index, (_, y)) in labels.iter_mut().enumerate() {
        let lowest = BOTTOM - LINE_HEIGHT * (count - 1 - index) as f64;
        *y = y.max(highest).min(lowest);
        highest = *y + LINE_HEIGHT;
    }
    labels
}
