//! The options that name files: endgame tables, the network and the opening book.

use std::env;
use std::path::Path;

use trebuchet_eval::Network;
use trebuchet_search::Tablebases;

use super::Engine;
use super::book::Book;

impl Engine {
    /// Folders are joined as in `PATH`: by `;` on Windows and by `:` elsewhere.
    pub(super) fn set_syzygy_path(&mut self, path: &str) {
        // A path that had no tables is tried again, since they may have arrived.
        let has_tables = self.searcher.tablebases_mut().largest() > 0;
        if path == self.syzygy_path && (has_tables || path.is_empty()) {
            return;
        }
        path.clone_into(&mut self.syzygy_path);
        let tables = self.searcher.tablebases_mut();
        tables.open(env::split_paths(path).filter(|folder| !folder.as_os_str().is_empty()));
        let ((results, distances), pieces) = (tables.file_counts(), tables.largest());
        self.searcher.clear();
        self.collect_tablebase_problems();
        self.messages.push(match pieces {
            0 => "Syzygy: no tables are in use".to_owned(),
            _ => {
                format!("Syzygy: found {results} WDL and {distances} DTZ tables of up to {pieces} pieces")
            }
        });
    }

    /// Scores in the transposition table may rest on the setting, so a change empties it.
    pub(super) fn set_probing<T: PartialEq>(
        &mut self,
        value: T,
        setting: fn(&mut Tablebases) -> &mut T,
    ) {
        let setting = setting(self.searcher.tablebases_mut());
        if *setting != value {
            *setting = value;
            self.searcher.clear();
        }
    }

    /// Empties the transposition table if it may hold results of a damaged table. That can take long, so it
    /// is done after a move has been sent.
    pub(crate) fn forget_damaged_tables(&mut self) {
        if self.searcher.tablebases_mut().take_taint() {
            self.searcher.clear();
        }
    }

    pub(super) fn collect_tablebase_problems(&mut self) {
        /// A half-finished download has hundreds.
        const MAX_SHOWN: usize = 10;
        let mut problems = self.searcher.tablebases_mut().take_problems();
        if problems.len() > MAX_SHOWN {
            let rest = problems.split_off(MAX_SHOWN - 1);
            problems.push(format!("{} more tables are missing or damaged", rest.len()));
        }
        self.messages.extend(problems.iter().map(|problem| format!("Syzygy: {problem}")));
    }

    /// No path means the built-in network. A bad file changes nothing.
    pub(super) fn set_network(&mut self, path: &str) {
        match (!path.is_empty()).then(|| Network::load(path)).transpose() {
            Ok(network) if network == self.network => {}
            Ok(network) => {
                self.network = network;
                self.load_evaluator();
            }
            Err(cause) => {
                self.messages.push(format!("{path}: {cause}; the network stays as it was"))
            }
        }
    }

    pub(super) fn set_book_file(&mut self, path: &str) {
        match (!path.is_empty()).then(|| Book::open(Path::new(path))).transpose() {
            Ok(book) => self.book = book,
            Err(error) => self.messages.push(format!("cannot use the book `{path}`: {error}")),
        }
    }
}
