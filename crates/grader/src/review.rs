//! The marking page: a small server for one marker, over a folder that `grade` wrote.
//!
//! A request comes through `http` and the `request_guard`. The `session` holds the class, `pages` show it, and
//! `actions` add to the ledger. Nothing here prints.

mod actions;
mod claims;
mod export;
mod form;
mod graded_copy;
mod highlight;
mod http;
mod pages;
mod queue;
mod request_guard;
mod routes;
mod session;
mod sheet;

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::Context;

use crate::grading_run::{Event, Listener, up_to_date};
use pages::Site;
use request_guard::RequestGuard;
use routes::Routes;
use session::MarkingSession;

/// The results and the feedback are written afresh once the marker has paused this long.
const PAUSE: Duration = Duration::from_secs(3);

pub struct Server {
    out: PathBuf,
    listener: TcpListener,
    routes: Routes,
    saves: Receiver<()>,
}

impl Server {
    pub fn open(out: &Path, marker: String) -> anyhow::Result<Self> {
        let session = MarkingSession::open(out, marker)?;
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on 127.0.0.1")?;
        let (saved, saves) = mpsc::channel();
        // Another marker's files may have been copied in.
        saved.send(())?;
        let routes = Routes {
            request_guard: RequestGuard::new(listener.local_addr()?)?,
            site: Site::new()?,
            session: Mutex::new(session),
            saved,
        };
        Ok(Self {
            out: out.into(),
            listener,
            routes,
            saves,
        })
    }

    pub fn link(&self) -> String {
        self.routes.request_guard.link()
    }

    /// Other users of the machine can read a command line, so a browser is started with this.
    pub fn link_for_one_use(&self) -> String {
        self.routes.request_guard.link_for_one_use()
    }

    /// Goes on until the process ends.
    pub fn serve(self, progress: Listener) {
        let Self {
            out,
            listener,
            routes,
            saves,
        } = self;
        thread::scope(|scope| {
            scope.spawn(move || publish_in_pauses(&out, &saves, progress));
            http::serve(&listener, &routes);
        });
    }
}

fn publish_in_pauses(out: &Path, saves: &Receiver<()>, progress: Listener) {
    while saves.recv().is_ok() {
        while saves.recv_timeout(PAUSE).is_ok() {}
        // `grade` and `export` give the warnings about the class.
        if let Err(error) = up_to_date(out, &|_| ()) {
            progress(Event::Warning(format!(
                "the marks are saved, but the reports lack them: {error:#}"
            )));
        }
    }
}
