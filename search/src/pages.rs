//! Getting a large block of memory without being killed for it.

use bytemuck::Zeroable;

use crate::memory::available_bytes;

/// `length` default values with every page touched, or `None` if the memory is not there.
pub(crate) fn allocate<T: Default>(length: usize) -> Option<Vec<T>> {
    let bytes = length.checked_mul(size_of::<T>())?;
    // Linux grants more than it has, and kills the process that touches it.
    if available_bytes().is_some_and(|available| bytes as u64 > available) {
        return None;
    }
    let mut block = Vec::new();
    block.try_reserve_exact(length).ok()?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(block.spare_capacity_mut());
    block.resize_with(length, T::default);
    Some(block)
}

pub(crate) const HUGE_PAGE: usize = align_of::<Paged<u8>>();

/// A value on huge pages of its own, where the system has them.
#[repr(align(0x20_0000))]
pub(crate) struct Paged<T>(pub T);

impl<T: Zeroable> Paged<T> {
    #[expect(unsafe_code)]
    pub fn zeroed() -> Box<Self> {
        let mut pages = Box::<Self>::new_uninit();
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(std::slice::from_mut(&mut *pages));
        // SAFETY: the one value is filled with zeros, which `Zeroable` makes a valid `T`.
        unsafe {
            pages.as_mut_ptr().write_bytes(0, 1);
            pages.assume_init()
        }
    }
}

/// With small pages nearly every probe of the table would also miss the TLB.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn ask_for_huge_pages<T>(block: &mut [T]) {
    let start = block.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    if let Some(length) = size_of_val(block).checked_sub(skipped) {
        // SAFETY: the range lies inside `block`, and this advice changes none of its contents.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}
