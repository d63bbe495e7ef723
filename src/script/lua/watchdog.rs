//! Makes a script that runs for long look at the clock, since a standing hook would cost more than most callbacks.
//!
//! The watchdog's thread never touches Lua. It sets a flag and sends a signal, and the script's own thread arms the
//! hook in the handler, as Lua's own interpreter does for Ctrl-C. Without threads or signals, a standing hook does the
//! job instead.

use crate::meter::Prompt;
use mlua::ffi::{self, lua_State};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

/// What it takes to interrupt one state.
pub struct Alarm {
    pub state: Cell<*mut lua_State>,
    hook: ffi::lua_Hook,
}

impl Alarm {
    pub fn new(hook: ffi::lua_Hook) -> Self {
        Self { state: Cell::new(null_mut()), hook }
    }

    /// Has the hook run before the next instruction.
    ///
    /// # Safety
    /// The state must be open and belong to this thread.
    pub unsafe fn ring(&self) {
        // SAFETY: Lua allows this call at any moment at which its own thread is interrupted.
        unsafe { ffi::lua_sethook(self.state.get(), Some(self.hook), ffi::LUA_MASKCOUNT, 1) }
    }
}

thread_local! {
    /// The alarm of the state that this thread is running. It needs no setting up, so a signal handler may read it.
    static CONNECTED: AtomicPtr<Alarm> = const { AtomicPtr::new(null_mut()) };
}

/// # Safety
/// The alarm must be disconnected before its state is closed.
#[inline]
pub unsafe fn connect(alarm: &Alarm) {
    let earlier = CONNECTED.with(|connected| connected.swap(std::ptr::from_ref(alarm).cast_mut(), SeqCst));
    debug_assert!(earlier.is_null(), "scopes do not nest");
}

#[inline]
pub fn disconnect() {
    CONNECTED.with(|connected| connected.store(null_mut(), SeqCst));
}

/// Disconnects this alarm, and no other.
pub fn forget(alarm: &Alarm) {
    if std::ptr::eq(CONNECTED.with(|connected| connected.load(SeqCst)), alarm) {
        disconnect();
    }
}

pub fn is_available() -> bool {
    cfg!(unix) && crate::cpu::may_start_threads()
}

/// Watches the scopes of this thread's meter, until the meter is gone.
pub fn start(prompt: &Arc<Prompt>) {
    #[cfg(unix)]
    signals::watch(Arc::downgrade(prompt));
    #[cfg(not(unix))]
    let _ = prompt;
}

#[cfg(unix)]
mod signals {
    use super::{CONNECTED, Prompt, SeqCst};
    use std::ffi::c_int;
    use std::sync::atomic::Ordering::Relaxed;
    use std::sync::{Arc, Mutex, Once, PoisonError, Weak};
    use std::time::Duration;

    const NAP: Duration = Duration::from_millis(25);

    /// Programs ignore this signal unless they ask for it, and debuggers pass it on.
    const SIGNAL: c_int = libc::SIGURG;

    /// A thread's id, for as long as the thread lives.
    type LivingThread = Arc<Mutex<Option<usize>>>;

    struct ThisThread(LivingThread);

    impl Drop for ThisThread {
        fn drop(&mut self) {
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = None;
        }
    }

    thread_local! {
        static THIS_THREAD: ThisThread = accept_the_signal();
    }

    extern "C" fn on_signal(_: c_int) {
        // SAFETY: a connected alarm is of an open state of this thread.
        unsafe {
            if let Some(alarm) = CONNECTED.with(|connected| connected.load(SeqCst)).as_ref() {
                alarm.ring();
            }
        }
    }

    fn accept_the_signal() -> ThisThread {
        static HANDLER: Once = Once::new();
        // SAFETY: zero is a valid value of both structures, and the handler only does what a handler may.
        unsafe {
            HANDLER.call_once(|| {
                let mut action: libc::sigaction = std::mem::zeroed();
                action.sa_sigaction = on_signal as extern "C" fn(c_int) as libc::sighandler_t;
                action.sa_flags = libc::SA_RESTART;
                libc::sigaction(SIGNAL, &action, std::ptr::null_mut());
            });
            // The program that started this one may have blocked the signal.
            let mut only_ours: libc::sigset_t = std::mem::zeroed();
            libc::sigemptyset(&mut only_ours);
            libc::sigaddset(&mut only_ours, SIGNAL);
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &only_ours, std::ptr::null_mut());
            ThisThread(Arc::new(Mutex::new(Some(libc::pthread_self() as usize))))
        }
    }

    pub fn watch(prompt: Weak<Prompt>) {
        let watched = THIS_THREAD.with(|thread| thread.0.clone());
        std::thread::spawn(move || {
            let mut last_scope = 0;
            loop {
                std::thread::sleep(NAP);
                let Some(prompt) = prompt.upgrade() else { return };
                let scope = prompt.scope.load(Relaxed);
                if scope != 0 && scope == last_scope {
                    prompt.is_due.store(true, SeqCst);
                    interrupt(&watched);
                }
                last_scope = scope;
            }
        });
    }

    fn interrupt(thread: &LivingThread) {
        let thread = thread.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(id) = *thread {
            // SAFETY: the thread cannot end while the lock is held.
            unsafe { libc::pthread_kill(id as libc::pthread_t, SIGNAL) };
        }
    }
}
