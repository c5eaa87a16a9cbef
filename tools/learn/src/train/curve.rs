//! The loss of each epoch, drawn as SVG.

use std::fmt;

use maud::html;

use super::Epoch;

const LEFT: f32 = 70.0;
const RIGHT: f32 = 620.0;
const TOP: f32 = 40.0;
const BOTTOM: f32 = 320.0;
const GRID_LINES: u8 = 5;

/// Displays as an SVG picture.
pub struct LossCurve<'a>(pub &'a [Epoch]);

impl fmt::Display for LossCurve<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let series: [(&str, &str, Vec<f32>); 2] = [
            ("training", "#2166ac", self.0.iter().map(|losses| losses.training).collect()),
            ("held out", "#d6604d", self.0.iter().map(|losses| losses.held_out).collect()),
        ];
        let all = || series.iter().flat_map(|(_, _, losses)| losses.iter().copied());
        let least = all().reduce(f32::min).unwrap_or(0.0);
        let range = (all().fold(least, f32::max) - least).max(1e-6);
        let x =
            |epoch: usize| LEFT + (RIGHT - LEFT) * epoch as f32 / (self.0.len().max(2) - 1) as f32;
        let y = |loss: f32| BOTTOM - (BOTTOM - TOP) * (loss - least) / range;

        let points = |losses: &[f32]| {
            let point = |(epoch, &loss)| format!("{:.1},{:.1} ", x(epoch), y(loss));
            String::from_iter(losses.iter().enumerate().map(point))
        };
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 370" font-family="sans-serif" font-size="12" {
                title { "Loss by epoch" }
                rect width="640" height="370" fill="white" {}
                @for line in 0..GRID_LINES {
                    @let loss = least + range * f32::from(line) / f32::from(GRID_LINES - 1);
                    line x1=(LEFT) x2=(RIGHT) y1=(y(loss)) y2=(y(loss)) stroke="#ddd" {}
                    text x="10" y=(y(loss) + 4.0) { (format!("{loss:.5}")) }
                }
                @for epoch in (0..self.0.len()).step_by(self.0.len().div_ceil(16).max(1)) {
                    text x=(x(epoch)) y="340" text-anchor="middle" { (epoch + 1) }
                }
                text x="345" y="360" text-anchor="middle" { "epoch" }
                text x="10" y="22" { "Mean squared error in expected points" }
                @for ((name, colour, losses), legend_x) in series.iter().zip([480, 560]) {
                    polyline points=(points(losses)) fill="none" stroke=(colour) stroke-width="2" {}
                    text x=(legend_x) y="22" fill=(colour) { (name) }
                }
            }
        };
        writeln!(f, "{}", picture.0)
    }
}
