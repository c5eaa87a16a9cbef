//! Ends a child process and its descendants when this one ends, as far as the system allows.
//!
//! The child gets a process group of its own. Ctrl-C then reaches only us, so that it is not
//! mistaken for a crash, and a wrapper script can be ended together with what it started.

use std::io;
use std::process::{Child, Command};

/// The means to end a child and its descendants.
#[cfg(unix)]
pub(super) struct ProcessGroup(());

#[cfg(unix)]
#[expect(unsafe_code)]
impl ProcessGroup {
    /// On Linux the child is killed when the calling thread ends, however that comes about.
    pub(super) fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;

        command.process_group(0);
        #[cfg(target_os = "linux")]
        {
            let parent = std::process::id();
            // SAFETY: between fork and exec this makes only system calls, and allocates nothing.
            unsafe {
                command.pre_exec(move || {
                    libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                    let is_orphan = std::os::unix::process::parent_id() != parent;
                    if is_orphan { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
                });
            }
        }
        Ok((command.spawn()?, Self(())))
    }

    /// The child must not have been waited for, or its number could belong to another by now.
    pub(super) fn kill(self, child: &mut Child) {
        // SAFETY: the call takes no pointers.
        unsafe { libc::killpg(child.id().cast_signed(), libc::SIGKILL) };
        let _ = child.kill();
    }
}

/// A job, whose processes Windows ends when its handle is closed, as it is if we are killed.
#[cfg(windows)]
pub(super) struct ProcessGroup(win32job::Job);

#[cfg(windows)]
impl ProcessGroup {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        use std::os::windows::{io::AsRawHandle, process::CommandExt};

        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // A child that cannot join the job can still be killed by itself.
        let _ = job.assign_process(child.as_raw_handle() as isize);
        Ok((child, Self(job)))
    }

    pub(super) fn kill(self, child: &mut Child) {
        drop(self.0);
        let _ = child.kill();
    }
}
