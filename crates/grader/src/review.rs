//! The marking page: a small server for one marker, over a folder that `grade` wrote.
//!
//! A request comes through `http` and the `door`. The `desk` holds the class, `pages` show it, and
//! `actions` add to the ledger. Nothing here prints.

mod actions;
mod claims;
mod desk;
mod door;
mod export;
mod form;
mod highlight;
mod http;
mod pages;
mod queue;
mod routes;
mod sheet;
mod trial;

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::Context;

use crate::class::{Event, Listener, up_to_date};
use desk::Desk;
use door::Door;
use pages::Site;
use routes::Routes;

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
        let desk = Desk::open(out, marker)?;
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on 127.0.0.1")?;
        let (saved, saves) = mpsc::channel();
        // Another marker's files may have been copied in.
        saved.send(())?;
        let routes = Routes {
            door: Door::new(listener.local_addr()?)?,
            site: Site::new()?,
            desk: Mutex::new(desk),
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
        self.routes.door.link()
    }

    /// Other users of the machine can read a command line, so a browser is started with this.
    pub fn link_for_one_use(&self) -> String {
        self.routes.door.link_for_one_use()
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
