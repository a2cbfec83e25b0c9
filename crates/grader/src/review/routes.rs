//! Which request does what. There are two addresses, and neither names a file.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;

use super::form::{Done, PostedForm};
use super::http::{Handler, Head, Response};
use super::pages::Site;
use super::request_guard::RequestGuard;
use super::session::MarkingSession;
use super::{actions, export, graded_copy};
use crate::text::points;

pub struct Routes {
    pub request_guard: RequestGuard,
    pub site: Site,
    pub session: Mutex<MarkingSession>,
    /// Hears of each action that was done.
    pub saved: Sender<()>,
}

impl Handler for Routes {
    fn turn_away(&self, head: &Head) -> Option<Response> {
        self.request_guard.turn_away(head)
    }

    fn answer(&self, head: &Head, body: &[u8]) -> Response {
        let inside = self.request_guard.inside(head);
        let response = match (
            head.method.as_str(),
            inside.split_once('?').unwrap_or((inside, "")),
        ) {
            ("GET", ("", query)) => self.with_session(|session| self.site.show(session, query)),
            ("POST", ("act", _)) => self.act(body),
            _ => return Response::text(404, "There is no such page."),
        };
        response.unwrap_or_else(|error| Response::text(409, format!("{error:#}.")))
    }
}

impl Routes {
    /// Waits for an action that is being saved, and lets no more be taken.
    pub fn close(&self) {
        let _ = self.with_session(|_| Ok(()));
        self.session
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .is_closed = true;
    }

    fn with_session<T>(
        &self,
        work: impl FnOnce(&mut MarkingSession) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        // The ledger is what counts, and it is changed in one step, so a panic leaves it sound.
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let _lock = session.catch_up()?;
        work(&mut session)
    }

    /// The slow ones leave the session unlocked meanwhile.
    fn act(&self, body: &[u8]) -> anyhow::Result<Response> {
        let form: PostedForm = serde_json::from_slice(body).context("That is no form")?;
        let done = match form.action.as_str() {
            "export" => export::run(
                &self.with_session(|session| Ok(session.out.clone()))?,
                &form,
            )?,
            "regrade" => self.regrade(&form)?,
            _ => self.with_session(|session| actions::act(session, &form))?,
        };
        if form.action != "keep-open" {
            self.saved.send(()).ok();
        }
        Ok(Response::new(
            200,
            "application/json",
            serde_json::to_string(&done)?,
        ))
    }

    fn regrade(&self, form: &PostedForm) -> anyhow::Result<Done> {
        let key = form.get("key").unwrap_or_default();
        let (snapshot, out, place) = self.with_session(|session| {
            Ok((
                Arc::clone(session.snapshot()?),
                session.out.clone(),
                session.place_of(key)?,
            ))
        })?;
        let graded_copy = graded_copy::run(&snapshot, &out, place, form)?;
        let said = format!(
            "The copy earns {}. Nothing is saved until you take that mark.",
            points(graded_copy.score)
        );
        self.with_session(|session| {
            anyhow::ensure!(
                Arc::ptr_eq(session.snapshot()?, &snapshot),
                "The class was regraded meanwhile"
            );
            session
                .graded_copies
                .insert(session.all()[place].id.clone(), graded_copy);
            Ok(Done::saying(said))
        })
    }
}
