//! The few shapes that the drawings need, as SVG.

use maud::{Markup, html};

pub(crate) const INK: &str = "#22262b";
pub(crate) const PAPER: &str = "#ffffff";
pub(crate) const GREEN: &str = "#1b7f4b";
pub(crate) const RED: &str = "#c2410c";

pub(crate) const MARGIN: usize = 20;
pub(crate) const LINE_HEIGHT: usize = 20;
/// Enough for the average character of any common sans-serif font.
const CHARACTER_WIDTH: usize = 8;

/// A drawing that grows to hold what is put on it.
#[derive(Default)]
pub(crate) struct Drawing {
    shapes: Vec<Markup>,
    width: usize,
    height: usize,
}

impl Drawing {
    /// Adds markup that lies within a shape drawn before.
    pub(crate) fn shape(&mut self, markup: Markup) {
        self.shapes.push(markup);
    }

    pub(crate) fn square(&mut self, x: usize, y: usize, size: usize, fill: &str) {
        self.include(x + size, y + size);
        self.shape(html! { rect x=(x) y=(y) width=(size) height=(size) fill=(fill) {} });
    }

    /// Text that starts at `x`.
    pub(crate) fn line(&mut self, x: usize, y: usize, text: &str) {
        self.include(x + width(text), y);
        self.shape(html! { text x=(x) y=(y) { (text) } });
    }

    /// Text centred on `x`.
    pub(crate) fn label(&mut self, x: usize, y: usize, text: &str, fill: &str) {
        self.include(x + width(text) / 2, y);
        self.shape(html! { text x=(x) y=(y) text-anchor="middle" fill=(fill) { (text) } });
    }

    /// Where the next line of text goes, below everything else.
    pub(crate) fn next_line(&self) -> usize {
        self.height + LINE_HEIGHT
    }

    pub(crate) fn finish(self, title: &str) -> String {
        let (width, height) = (self.width + MARGIN, self.height + MARGIN);
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) }
                font-family="sans-serif" font-size="14" fill=(INK)
            {
                title { (title) }
                rect width="100%" height="100%" fill=(PAPER) {}
                @for shape in &self.shapes { "\n" (shape) }
            }
            "\n"
        };
        svg.into_string()
    }

    fn include(&mut self, x: usize, y: usize) {
        (self.width, self.height) = (self.width.max(x), self.height.max(y));
    }
}

pub(crate) fn width(text: &str) -> usize {
    text.chars().count() * CHARACTER_WIDTH
}
