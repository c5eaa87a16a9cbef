//! What a large machine needs from its operating system. Each request may be ignored.

#[cfg(windows)]
mod windows;

#[cfg(windows)]
pub(crate) use windows::{free_large_pages, join_processor_group, large_pages};

/// With small pages nearly every probe of the table would also miss the TLB. Linux makes huge
/// ones of any aligned range that is still untouched.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub(crate) fn advise_huge_pages<T>(block: &mut [T]) {
    // SAFETY: the range is `block`, and this advice changes none of its contents.
    unsafe { libc::madvise(block.as_mut_ptr().cast(), size_of_val(block), libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn advise_huge_pages<T>(_: &mut [T]) {}

#[cfg(not(windows))]
pub(crate) fn large_pages(_: usize) -> Option<std::ptr::NonNull<u8>> {
    None
}

#[cfg(not(windows))]
pub(crate) fn free_large_pages(_: std::ptr::NonNull<u8>) {}

#[cfg(not(windows))]
pub(crate) fn join_processor_group(_: usize) {}
