//! Spreads tasks over threads, and lets the calling thread stop them.

use crate::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

const WATCH_EVERY: Duration = Duration::from_millis(50);

/// Below about this many nanoseconds of work, starting threads costs more than it saves.
const WORTH_THREADS: usize = 1_000_000;

/// Hears the share of the work that is done, on the calling thread only. `false` stops the work.
pub type Watcher<'a> = &'a (dyn Fn(f64) -> bool + Sync);

pub struct Runner<'a> {
    threads: usize,
    /// Owned by the call, because rayon's global pool hangs in a forked process.
    pool: OnceLock<Option<ThreadPool>>,
    caller: ThreadId,
    watcher: Watcher<'a>,
    started: Instant,
    next_watch_ms: AtomicU64,
    expected: AtomicUsize,
    done: AtomicUsize,
    stopped: AtomicBool,
}

impl<'a> Runner<'a> {
    pub fn new(threads: usize, watcher: Watcher<'a>) -> Self {
        Self {
            threads: threads.max(1),
            pool: OnceLock::new(),
            caller: thread::current().id(),
            watcher,
            started: Instant::now(),
            next_watch_ms: AtomicU64::new(WATCH_EVERY.as_millis() as u64),
            expected: AtomicUsize::new(usize::MAX),
            done: AtomicUsize::new(0),
            stopped: AtomicBool::new(false),
        }
    }

    pub fn unwatched(threads: usize) -> Self {
        Self::new(threads, &|_| true)
    }

    /// How many threads a job of about `nanoseconds` should use.
    pub fn threads_for(&self, nanoseconds: usize) -> usize {
        if nanoseconds < WORTH_THREADS { 1 } else { self.threads }
    }

    /// The results of whole jobs, each with its share of the threads. Only an interrupt ends them all.
    pub fn jobs<T: Send>(
        &self,
        count: usize,
        job: impl Fn(usize, &Runner) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T>>> {
        self.expect_steps(count);
        let goes_on = |_| self.check().is_ok();
        self.map(count, count * WORTH_THREADS, |index| {
            self.check()?;
            let result = job(index, &Runner::new(self.threads / count, &goes_on));
            self.advance(1).map(|()| result)
        })
    }

    pub fn expect_steps(&self, steps: usize) {
        self.expected.store(steps.max(1), Relaxed);
        self.done.store(0, Relaxed);
    }

    pub fn advance(&self, steps: usize) -> Result<()> {
        self.done.fetch_add(steps, Relaxed);
        self.check()
    }

    /// Fails once the watcher has asked to stop. Long loops call it often.
    pub fn check(&self) -> Result<()> {
        let now = self.started.elapsed().as_millis() as u64;
        if now >= self.next_watch_ms.load(Relaxed) && thread::current().id() == self.caller {
            self.next_watch_ms.store(now + WATCH_EVERY.as_millis() as u64, Relaxed);
            let share = self.done.load(Relaxed) as f64 / self.expected.load(Relaxed) as f64;
            self.stopped.fetch_or(!(self.watcher)(share.min(1.0)), Relaxed);
        }
        if self.stopped.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        Ok(())
    }

    /// The results of `task(0..count)`, in order. `nanoseconds` is a guess at their total cost.
    /// The calling thread takes tasks too, and keeps watching while it waits for the others.
    pub fn map<T: Send>(
        &self,
        count: usize,
        nanoseconds: usize,
        task: impl Fn(usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let helpers = self.threads_for(nanoseconds).min(count).saturating_sub(1);
        let build = || ThreadPoolBuilder::new().num_threads(self.threads - 1).build().ok();
        let Some(pool) = (helpers > 0).then(|| self.pool.get_or_init(build).as_ref()).flatten() else {
            return (0..count).map(task).collect();
        };
        let next = AtomicUsize::new(0);
        let work = || {
            let claim = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count);
            std::iter::from_fn(claim).map(|index| (index, task(index))).collect::<Vec<_>>()
        };
        let mut results = pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in vec![sender; helpers] {
                scope.spawn(move |_| drop(sender.send(work())));
            }
            let mut results = work();
            loop {
                match receiver.recv_timeout(WATCH_EVERY) {
                    Ok(more) => results.extend(more),
                    Err(mpsc::RecvTimeoutError::Timeout) => drop(self.check()),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return results,
                }
            }
        });
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
