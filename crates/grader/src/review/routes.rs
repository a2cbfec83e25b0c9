//! Sends each accepted request to the code that handles it. There are only two routes: a GET shows
//! a screen, and a POST to `act` carries out a form. No path is ever treated as a file name.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;

use super::form::{ActionReply, PostedForm};
use super::http::{Handler, HttpResponse, RequestHead};
use super::pages::Screens;
use super::request_guard::RequestGuard;
use super::session::MarkingSession;
use super::{actions, export, graded_copy};
use crate::text::points;

pub struct Routes {
    pub request_guard: RequestGuard,
    pub screens: Screens,
    pub session: Mutex<MarkingSession>,
    /// Gets a message after each action, so that the server knows to rewrite the reports.
    pub saved: Sender<()>,
}

impl Handler for Routes {
    fn rejection(&self, head: &RequestHead) -> Option<HttpResponse> {
        self.request_guard.rejection(head)
    }

    fn answer(&self, head: &RequestHead, body: &[u8]) -> HttpResponse {
        let path_after_token = self.request_guard.path_after_token(head);
        let response = match (
            head.method.as_str(),
            path_after_token
                .split_once('?')
                .unwrap_or((path_after_token, "")),
        ) {
            ("GET", ("", query)) => self.with_session(|session| self.screens.show(session, query)),
            ("POST", ("act", _)) => self.act(body),
            _ => return HttpResponse::text(404, "There is no such page."),
        };
        response.unwrap_or_else(|error| HttpResponse::text(409, format!("{error:#}.")))
    }
}

impl Routes {
    /// Waits until any action that is being saved has finished, and then makes the session reject
    /// further actions.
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
        // A poisoned lock is safe to use. All marks come from the ledger, which is changed in one
        // step, so a panic cannot leave it half changed.
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let _lock = session.catch_up()?;
        work(&mut session)
    }

    /// Carries out a posted form. Exporting and regrading are slow, so they run without holding the
    /// session's lock.
    fn act(&self, body: &[u8]) -> anyhow::Result<HttpResponse> {
        let form: PostedForm = serde_json::from_slice(body)
            .context("The grader could not read the form that the browser sent")?;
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
        Ok(HttpResponse::new(
            200,
            "application/json",
            serde_json::to_string(&done)?,
        ))
    }

    fn regrade(&self, form: &PostedForm) -> anyhow::Result<ActionReply> {
        let key = form.get("key").unwrap_or_default();
        let (snapshot, out, index) = self.with_session(|session| {
            Ok((
                Arc::clone(session.snapshot()?),
                session.out.clone(),
                session.index_of(key)?,
            ))
        })?;
        let graded_copy = graded_copy::run(&snapshot, &out, index, form)?;
        let message = format!(
            "The edited copy earns {}. Nothing is saved until you press \"Take this mark\".",
            points(graded_copy.score)
        );
        self.with_session(|session| {
            anyhow::ensure!(
                Arc::ptr_eq(session.snapshot()?, &snapshot),
                "The whole class was graded again while your copy was running. Regrade the copy"
            );
            session
                .graded_copies
                .insert(session.all()[index].id.clone(), graded_copy);
            Ok(ActionReply::with_message(message))
        })
    }
}
