//! The document around the sections, with an index if there are several.

use std::io::{self, Seek, Write};

use maud::{DOCTYPE, PreEscaped, html};
use tempfile::{SpooledTempFile, spooled_tempfile};

use super::{Section, board, game, prose};
use crate::Totals;

const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// Beyond this many bytes, a part of the page waits in a temporary file.
const SPOOL: usize = 1 << 20;
/// Stands for such a part in the template. Escaped text has no `<`.
const GAP: &str = "<slot>";

/// A page of any number of reports, in memory that does not grow with them.
#[derive(Debug)]
pub struct Page {
    count: u64,
    has_unusable: bool,
    last_title: String,
    totals: Totals,
    index: SpooledTempFile,
    sections: SpooledTempFile,
}

impl Default for Page {
    fn default() -> Self {
        let [index, sections] = [SPOOL; 2].map(spooled_tempfile);
        let (last_title, totals) = Default::default();
        Self { count: 0, has_unusable: false, last_title, totals, index, sections }
    }
}

impl Page {
    /// Adds a report at the end.
    pub fn add(
        &mut self,
        Section { title, details, summary, players, markup }: &Section,
    ) -> io::Result<()> {
        self.count += 1;
        self.last_title.clone_from(title);
        self.totals.add(players);
        let id = format!("report-{}", self.count);
        let entry = html! { li { a href={ "#" (id) } { (title) span.quiet { (details) } } div { (summary) } } };
        self.index.write_all(entry.0.as_bytes())?;
        self.sections.write_all(html! { section id=(id) { (markup) } }.0.as_bytes())
    }

    /// Names a record that has no report in the index, with the reason.
    pub fn add_unusable(&mut self, reason: &str) -> io::Result<()> {
        self.has_unusable = true;
        self.index.write_all(html! { li { "Passed over" div { (prose(reason)) } } }.0.as_bytes())
    }

    /// Writes the whole HTML document.
    pub fn write(self, file: &mut dyn Write) -> io::Result<()> {
        let has_index = self.count > 1 || self.has_unusable;
        let noun = if self.totals.is_empty() { "reports" } else { "games" };
        let title = if self.count > 1 { format!("{} {noun}", self.count) } else { self.last_title };
        let template = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { (title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    (board::pieces())
                    @if has_index {
                        nav #index {
                            h1 { (title) }
                            ol.card { (PreEscaped(GAP)) }
                            @if self.count > 1 && !self.totals.is_empty() { div.card { (game::totals(&self.totals)) } }
                        }
                    }
                    main { (PreEscaped(GAP)) }
                    footer { "Trebuchet " (env!("CARGO_PKG_VERSION")) }
                    script type="module" { (PreEscaped(include_str!("steps.js"))) }
                }
            }
        };
        let mut parts = has_index.then_some(self.index).into_iter().chain([self.sections]);
        for text in template.0.split(GAP) {
            file.write_all(text.as_bytes())?;
            if let Some(mut part) = parts.next() {
                part.rewind()?;
                io::copy(&mut part, file)?;
            }
        }
        Ok(())
    }
}
