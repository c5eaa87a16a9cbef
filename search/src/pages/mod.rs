//! Large blocks of memory: on huge pages, spread over the memory nodes, and refused where taking
//! them would get the process killed.

mod available;

use std::alloc::{self, Layout};
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::{hint, slice, thread};

use bytemuck::Zeroable;
use parking_lot::Mutex;

use crate::system;
use available::available_bytes;

const HUGE_PAGE: usize = align_of::<Paged<u8>>();
/// Less is filled sooner than a thread is started.
const BYTES_FOR_A_THREAD: usize = 8 << 20;
/// The addresses that a block must leave for the rest of the program.
const ROOM_TO_GO_ON: usize = 32 << 20;
/// A block costs this part more: the kernel's page tables, and what its owner keeps beside it.
const OVERHEAD_DIVISOR: usize = 64;

/// Whether this many more bytes can be had, and addresses for so many more that stay untouched.
pub(crate) fn has_room(bytes: usize, untouched: usize) -> bool {
    // Linux grants more than it has, and kills the process that touches it.
    let is_there = available_bytes().is_none_or(|available| bytes as u64 <= available);
    let addresses = bytes.saturating_add(untouched);
    is_there && hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(addresses).is_ok()
}

fn has_room_for_block(bytes: usize) -> bool {
    has_room(bytes + bytes / OVERHEAD_DIVISOR, ROOM_TO_GO_ON)
}

/// A slice of values that need no dropping.
pub(crate) struct Pages<T> {
    values: NonNull<[T]>,
    /// `None` on the system's own large pages.
    layout: Option<Layout>,
}

#[expect(unsafe_code)]
// SAFETY: it owns its values, as a box does.
unsafe impl<T: Send> Send for Pages<T> {}
#[expect(unsafe_code)]
// SAFETY: likewise.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Default + Send> Pages<T> {
    /// `length` default values, or `None` if the memory is not there. A page is placed near the
    /// thread that first touches it, so `threads` share that work.
    pub fn new(length: usize, threads: usize) -> Option<Self> {
        let layout = Layout::array::<T>(length).ok()?;
        has_room_for_block(layout.size()).then(|| Self::allocate(length, threads)).flatten()
    }

    /// So few values that the memory is taken for granted.
    pub fn few(length: usize) -> Self {
        Self::allocate(length, 1).unwrap_or_else(|| alloc::handle_alloc_error(Layout::new::<T>()))
    }

    #[expect(unsafe_code)]
    fn allocate(length: usize, threads: usize) -> Option<Self> {
        let plain = Layout::array::<T>(length).ok().filter(|layout| layout.size() > 0)?;
        let is_large = plain.size() >= 4 * HUGE_PAGE;
        let (start, layout) = match is_large.then(|| system::large_pages(plain.size())).flatten() {
            Some(start) => (start, None),
            None => {
                let layout = plain.align_to(if is_large { HUGE_PAGE } else { 1 }).ok()?;
                // SAFETY: the size is not zero.
                (NonNull::new(unsafe { alloc::alloc(layout) })?, Some(layout))
            }
        };
        // SAFETY: the block is new, and has the size and the alignment for so many values.
        let places: &mut [MaybeUninit<T>] =
            unsafe { slice::from_raw_parts_mut(start.as_ptr().cast(), length) };
        system::advise_huge_pages(places);
        share_out(places, threads, |share| {
            share.iter_mut().for_each(|place| _ = place.write(T::default()));
        });
        Some(Self { values: NonNull::slice_from_raw_parts(start.cast(), length), layout })
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    #[expect(unsafe_code)]
    fn deref(&self) -> &[T] {
        // SAFETY: `allocate` has written every value.
        unsafe { self.values.as_ref() }
    }
}

impl<T> DerefMut for Pages<T> {
    #[expect(unsafe_code)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: likewise.
        unsafe { self.values.as_mut() }
    }
}

impl<T> Drop for Pages<T> {
    #[expect(unsafe_code)]
    fn drop(&mut self) {
        // SAFETY: the block goes back to where `allocate` took it from.
        unsafe {
            match self.layout {
                Some(layout) => alloc::dealloc(self.values.as_ptr().cast(), layout),
                None => system::free_large_pages(self.values.cast()),
            }
        }
    }
}

/// Gives `values` their default again, on up to `threads` threads.
pub(crate) fn clear<T: Default + Send>(values: &mut [T], threads: usize) {
    share_out(values, threads, |share| share.fill_with(T::default));
}

/// One share for each thread, since a block that is larger than the caches is filled twice as fast.
fn share_out<T: Send>(values: &mut [T], threads: usize, work: impl Fn(&mut [T]) + Sync) {
    let length = values.len().div_ceil(threads).max(BYTES_FOR_A_THREAD / size_of::<T>());
    let threads = values.len().div_ceil(length);
    let shares = Mutex::new(values.chunks_mut(length));
    let take_shares = &|| std::iter::from_fn(|| shares.lock().next()).for_each(&work);
    thread::scope(|scope| {
        for index in 1..threads {
            // If one cannot be started, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                system::join_processor_group(index);
                take_shares();
            });
        }
        take_shares();
    });
}

/// A value on huge pages of its own, where the system has them.
#[repr(align(0x20_0000))]
pub(crate) struct Paged<T>(pub T);

impl<T: Zeroable> Paged<T> {
    #[expect(unsafe_code)]
    pub fn zeroed() -> Box<Self> {
        let mut pages = Box::<Self>::new_uninit();
        system::advise_huge_pages(slice::from_mut(&mut *pages));
        // SAFETY: the one value is filled with zeros, which `Zeroable` makes a valid `T`.
        unsafe {
            pages.as_mut_ptr().write_bytes(0, 1);
            pages.assume_init()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(target_os = "linux")]
    #[test]
    fn a_block_that_would_take_nearly_all_memory_is_refused() {
        let available = available_bytes().unwrap() as usize;
        assert!(!has_room_for_block(available - available / 1000));
        assert!(has_room_for_block(HUGE_PAGE));
    }

    #[test]
    fn threads_clear_every_value() {
        let mut values = Pages::<u64>::new(3 * BYTES_FOR_A_THREAD / 8 + 5, 3).unwrap();
        values.fill(1);
        clear(&mut values, 3);
        assert!(values.iter().all(|&value| value == 0));
    }
}
