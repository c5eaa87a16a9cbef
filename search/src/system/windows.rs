//! Large pages and processor groups on Windows.
#![expect(unsafe_code)]

use std::ptr::{NonNull, null, null_mut};

use windows_sys::Win32::Foundation::CloseHandle;
use windows_sys::Win32::Security::*;
use windows_sys::Win32::System::Memory::*;
use windows_sys::Win32::System::SystemInformation::GROUP_AFFINITY;
use windows_sys::Win32::System::Threading::*;

/// `None` unless the user has the right to "Lock pages in memory", and enough of them are free.
pub(crate) fn large_pages(bytes: usize) -> Option<NonNull<u8>> {
    enable_right_to_lock_pages();
    // SAFETY: neither call touches memory that the program has.
    unsafe {
        let bytes = bytes.checked_next_multiple_of(GetLargePageMinimum())?;
        let kind = MEM_RESERVE | MEM_COMMIT | MEM_LARGE_PAGES;
        NonNull::new(VirtualAlloc(null(), bytes, kind, PAGE_READWRITE).cast())
    }
}

/// # Safety
///
/// `start` must come from [`large_pages`], and the block must not be used again.
pub(crate) unsafe fn free_large_pages(start: NonNull<u8>) {
    // SAFETY: as the caller promises.
    unsafe { VirtualFree(start.as_ptr().cast(), 0, MEM_RELEASE) };
}

/// A right that the user has is still off in each new process.
fn enable_right_to_lock_pages() {
    let mut token = null_mut();
    let right = LUID_AND_ATTRIBUTES { Attributes: SE_PRIVILEGE_ENABLED, ..Default::default() };
    let mut rights = TOKEN_PRIVILEGES { PrivilegeCount: 1, Privileges: [right] };
    // SAFETY: each pointer is null where that is allowed, or else to a local of the right type.
    unsafe {
        if LookupPrivilegeValueW(null(), SE_LOCK_MEMORY_NAME, &mut rights.Privileges[0].Luid) != 0
            && OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &mut token) != 0
        {
            AdjustTokenPrivileges(token, 0, &rights, 0, null_mut(), null_mut());
            CloseHandle(token);
        }
    }
}

/// Before Windows 11 a process stays in one group of at most 64 processors. So once the threads
/// have filled that, the one numbered `index` moves on to the next.
pub(crate) fn join_processor_group(index: usize) {
    let mut home = GROUP_AFFINITY::default();
    // SAFETY: the calls take the current thread, numbers, and locals of the right type.
    unsafe {
        GetThreadGroupAffinity(GetCurrentThread(), &mut home);
        let groups = GetActiveProcessorGroupCount();
        let places = (0..groups).map(|step| (home.Group + step) % groups).flat_map(|group| {
            let size = GetActiveProcessorCount(group);
            std::iter::repeat_n((group, size), size as usize)
        });
        if let Some((group, size)) = places.cycle().nth(index).filter(|it| it.0 != home.Group) {
            let processors = usize::MAX >> usize::BITS.saturating_sub(size);
            let affinity = GROUP_AFFINITY { Group: group, Mask: processors, ..Default::default() };
            SetThreadGroupAffinity(GetCurrentThread(), &affinity, null_mut());
        }
    }
}
