//! The marking page: a small web server that `grader review` starts for one marker, on an output
//! folder of `grader grade`.
//!
//! `http` reads each request, `request_guard` checks that it is allowed, and `routes` dispatches
//! it. The `session` keeps the graded `class` in memory, and `pages` renders it as HTML. A posted
//! form becomes `decisions`, a change to the rubric (`rubric_actions`) or an `undo`, which
//! `recording` saves in the ledger (the log of marking decisions). This module prints nothing to
//! the terminal.

mod actions;
mod claims;
mod class;
mod decisions;
mod editor;
mod export;
mod form;
mod graded_copy;
mod highlight;
mod http;
mod pages;
mod queue;
mod recording;
mod request_guard;
mod routes;
mod rubric_actions;
mod session;
mod submission_page;
mod undo;

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::Context;

use crate::grading_run::{GradingEvent, GradingListener, up_to_date};
use crate::sandbox::before_ending_by_interrupt;
use pages::Screens;
use request_guard::RequestGuard;
use routes::Routes;
use session::MarkingSession;

/// How long the marker must be idle before the results and feedback files are rewritten.
const PAUSE: Duration = Duration::from_secs(3);

pub struct Server {
    out: PathBuf,
    listener: TcpListener,
    routes: Arc<Routes>,
    saves: Receiver<()>,
}

impl Server {
    /// Opens the graded class in `out`, and listens on 127.0.0.1. If `port` is 0, the system
    /// chooses a free port.
    pub fn open(out: &Path, marker: String, port: u16) -> anyhow::Result<Self> {
        let session = MarkingSession::open(out, marker)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
            format!("cannot listen on port {port} of 127.0.0.1. Choose another port with --port")
        })?;
        let (saved, saves) = mpsc::channel();
        // Update the reports once at the start, because another marker's files may have been copied
        // in.
        saved.send(())?;
        let routes = Routes {
            request_guard: RequestGuard::new(listener.local_addr()?)?,
            screens: Screens::new()?,
            session: Mutex::new(session),
            saved,
        };
        Ok(Self {
            out: out.into(),
            listener,
            routes: Arc::new(routes),
            saves,
        })
    }

    pub fn link(&self) -> String {
        self.routes.request_guard.link()
    }

    /// Returns a link that works only once, for starting a browser. Other users of the machine can
    /// read the browser's command line, so that must not contain the permanent link.
    pub fn link_for_one_use(&self) -> String {
        self.routes.request_guard.link_for_one_use()
    }

    /// Serves requests until the process is interrupted. The reports are rewritten whenever the
    /// marker pauses, and once more before the process ends.
    pub fn serve(self, progress: GradingListener<'static>) {
        let Self {
            out,
            listener,
            routes,
            saves,
        } = self;
        let (last_routes, last_out) = (Arc::clone(&routes), out.clone());
        before_ending_by_interrupt(move || {
            last_routes.close();
            publish(&last_out, progress);
        });
        thread::scope(|scope| {
            scope.spawn(move || {
                while saves.recv().is_ok() {
                    while saves.recv_timeout(PAUSE).is_ok() {}
                    publish(&out, progress);
                }
            });
            http::serve(&listener, &*routes);
        });
    }
}

fn publish(out: &Path, progress: GradingListener) {
    // Ignore the warnings about the class, because `grader grade` and `grader export` print them.
    if let Err(error) = up_to_date(out, &|_| ()) {
        progress(GradingEvent::Warning(format!(
            "the results and feedback files could not be updated with the latest marks: {error:#}"
        )));
    }
}
