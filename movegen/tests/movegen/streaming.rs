//! A larger file costs no more memory, and work in proportion.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Cursor;

use trebuchet_movegen::notation::text::Lines;
use trebuchet_movegen::notation::{pgn, starts};

use crate::samples::games;

/// Bytes allocated by one thread, so that other tests do not disturb the count.
#[derive(Clone, Copy, Default)]
struct Usage {
    now: isize,
    peak: isize,
    total: isize,
}

thread_local!(static USAGE: Cell<Usage> = const { Cell::new(Usage { now: 0, peak: 0, total: 0 }) });

fn count(change: isize) {
    let Usage { now, peak, total } = USAGE.get();
    USAGE.set(Usage {
        now: now + change,
        peak: peak.max(now + change),
        total: total + change.max(0),
    });
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code)]
// SAFETY: every request is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn usage(text: String, records: usize) -> Usage {
    USAGE.take();
    let lines = Lines::new("file", Cursor::new(text)).unwrap();
    assert_eq!(starts::Reader::new(lines).flatten().count(), records);
    USAGE.take()
}

#[test]
fn ten_times_the_records_take_ten_times_the_allocations_and_no_more_memory() {
    let plies = games(1).next().unwrap();
    let mut game = pgn::Game::new(plies[0].0);
    game.main_line = plies.iter().map(|&(_, mv)| mv).collect();
    for record in [game.to_string(), format!("{} id \"one\";\n", plies[20].0)] {
        let (small, large) = (usage(record.repeat(40), 40), usage(record.repeat(400), 400));
        assert!(large.peak <= small.peak + 1024, "{} after {}", large.peak, small.peak);
        assert!(large.total <= 11 * small.total, "{} after {}", large.total, small.total);
    }
}
