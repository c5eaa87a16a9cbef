//! The loss of each epoch, drawn as SVG.

use std::fmt;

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

        writeln!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 370" "#)?;
        writeln!(f, r#"font-family="sans-serif" font-size="12"><title>Loss by epoch</title>"#)?;
        writeln!(f, r#"<rect width="640" height="370" fill="white"/>"#)?;
        for line in 0..GRID_LINES {
            let loss = least + range * f32::from(line) / f32::from(GRID_LINES - 1);
            writeln!(f, r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#ddd"/>"##, y(loss))?;
            writeln!(f, r#"<text x="10" y="{:.1}">{loss:.5}</text>"#, y(loss) + 4.0)?;
        }
        for epoch in (0..self.0.len()).step_by(self.0.len().div_ceil(16).max(1)) {
            writeln!(
                f,
                r#"<text x="{:.1}" y="340" text-anchor="middle">{}</text>"#,
                x(epoch),
                epoch + 1
            )?;
        }
        writeln!(f, r#"<text x="345" y="360" text-anchor="middle">epoch</text>"#)?;
        writeln!(f, r#"<text x="10" y="22">Mean squared error in expected points</text>"#)?;
        for ((name, colour, losses), legend_x) in series.iter().zip([480, 560]) {
            let points = losses
                .iter()
                .enumerate()
                .map(|(epoch, &loss)| format!("{:.1},{:.1} ", x(epoch), y(loss)));
            let points: String = points.collect();
            writeln!(
                f,
                r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#
            )?;
            writeln!(f, r#"<text x="{legend_x}" y="22" fill="{colour}">{name}</text>"#)?;
        }
        writeln!(f, "</svg>")
    }
}
