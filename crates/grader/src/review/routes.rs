//! Which request does what. There are two addresses, and neither names a file.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;

use super::desk::Desk;
use super::door::Door;
use super::form::{Done, Form};
use super::http::{Handler, Head, Response};
use super::pages::Site;
use super::{actions, export, trial};
use crate::text::points;

pub struct Routes {
    pub door: Door,
    pub site: Site,
    pub desk: Mutex<Desk>,
    /// Hears of each action that was done.
    pub saved: Sender<()>,
}

impl Handler for Routes {
    fn turn_away(&self, head: &Head) -> Option<Response> {
        self.door.turn_away(head)
    }

    fn answer(&self, head: &Head, body: &[u8]) -> Response {
        let inside = self.door.inside(head);
        let response = match (
            head.method.as_str(),
            inside.split_once('?').unwrap_or((inside, "")),
        ) {
            ("GET", ("", query)) => self.at_desk(|desk| self.site.show(desk, query)),
            ("POST", ("act", _)) => self.act(body),
            _ => return Response::text(404, "There is no such page."),
        };
        response.unwrap_or_else(|error| Response::text(409, format!("{error:#}.")))
    }
}

impl Routes {
    fn at_desk<T>(&self, work: impl FnOnce(&mut Desk) -> anyhow::Result<T>) -> anyhow::Result<T> {
        // The ledger is what counts, and it is changed in one step, so a panic leaves it sound.
        let mut desk = self.desk.lock().unwrap_or_else(PoisonError::into_inner);
        let _lock = desk.catch_up()?;
        work(&mut desk)
    }

    /// The slow ones leave the desk free meanwhile.
    fn act(&self, body: &[u8]) -> anyhow::Result<Response> {
        let form: Form = serde_json::from_slice(body).context("That is no form")?;
        let done = match form.action.as_str() {
            "export" => export::run(&self.at_desk(|desk| Ok(desk.out.clone()))?, &form)?,
            "regrade" => self.regrade(&form)?,
            _ => self.at_desk(|desk| actions::act(desk, &form))?,
        };
        self.saved.send(()).ok();
        Ok(Response::new(
            200,
            "application/json",
            serde_json::to_string(&done)?,
        ))
    }

    fn regrade(&self, form: &Form) -> anyhow::Result<Done> {
        let key = form.get("key").unwrap_or_default();
        let (basis, out, place) = self.at_desk(|desk| {
            Ok((
                Arc::clone(desk.basis()?),
                desk.out.clone(),
                desk.place_of(key)?,
            ))
        })?;
        let trial = trial::run(&basis, &out, place, form)?;
        let said = format!(
            "The copy earns {}. Nothing is saved until you take that mark.",
            points(trial.score)
        );
        self.at_desk(|desk| {
            anyhow::ensure!(
                Arc::ptr_eq(desk.basis()?, &basis),
                "The class was regraded meanwhile"
            );
            desk.trials.insert(desk.all()[place].id.clone(), trial);
            Ok(Done::saying(said))
        })
    }
}
