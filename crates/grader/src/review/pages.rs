//! The marking page's screens, from the templates that the reports use too.

use anyhow::Context;
use knights_tour::replay_page;
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::actions::manual_groups;

use super::http::Response;
use super::queue;
use super::session::MarkingSession;
use super::sheet::{self, Middle};
use crate::marks::{Decision, Marking};
use crate::report::{Pages, STAFF_STYLE, inline, replay_html};

const TEMPLATES: [(&str, &str); 6] = [
    ("review.html", include_str!("templates/review.html")),
    ("forms.html", include_str!("templates/forms.html")),
    ("queue.html", include_str!("templates/queue.html")),
    ("sheet.html", include_str!("templates/sheet.html")),
    ("rubric.html", include_str!("templates/rubric.html")),
    ("export.html", include_str!("templates/export.html")),
];

pub struct Site {
    pages: Pages,
    style: Value,
    script: Value,
    policy: String,
}

impl Site {
    pub fn new() -> anyhow::Result<Self> {
        let mut pages = Pages::new()?;
        for (name, template) in TEMPLATES {
            pages.add(name, template)?;
        }
        let style = inline(&[&STAFF_STYLE[..], &[include_str!("assets/review.css")]].concat());
        let script = inline(&[include_str!("assets/review.js")]);
        let policy = format!(
            "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
             connect-src 'self'; style-src {}; script-src {}",
            style.get_attr("hash")?,
            script.get_attr("hash")?
        );
        Ok(Self {
            pages,
            style,
            script,
            policy,
        })
    }

    /// A query holds only keys and words of ours, so it needs no decoding.
    pub fn show(&self, session: &mut MarkingSession, query: &str) -> anyhow::Result<Response> {
        let (template, page) = match Vec::from_iter(query.split(['&', '=']))[..] {
            ["replay", key] => return replay(session, key),
            ["s", key, ref rest @ ..] => ("sheet.html", submission(session, key, rest)?),
            ["export"] => (
                "export.html",
                context! { site => session.class.results.origin.to_string() },
            ),
            ["rubric"] => ("rubric.html", uses_of_items(session)),
            _ => (
                "queue.html",
                context! { sections => Serde(queue::sections(session)) },
            ),
        };
        let context = context! {
            page,
            style => self.style.clone(),
            script => self.script.clone(),
            is_served => true,
            title => &*session.class.results.title,
            marker => &*session.marker,
            progress => Serde(queue::progress(session)),
            view => context! { hides_names => session.view.hides_names, part => session.view.part, parts => session.view.parts },
            scheme => session.marking().ok().as_ref().map(scheme),
            read_only => session.snapshot().err().map(|reason| reason.to_string()),
        };
        let html = self.pages.render(template, context)?;
        Ok(Response::new(200, "text/html", html).with("Content-Security-Policy", &self.policy))
    }
}

/// The replay has a style and a script of its own, and needs nothing from the server.
fn replay(session: &MarkingSession, key: &str) -> anyhow::Result<Response> {
    let place = session.place_of(key)?;
    let (search, files) = (
        &session.all()[place].examination.search,
        session.files(place)?,
    );
    let page = search
        .as_ref()
        .and_then(|search| replay_html(search, &files));
    let policy = format!(
        "default-src 'none'; frame-ancestors 'none'; img-src data:; style-src {}; script-src {}",
        inline(&[replay_page::STYLE]).get_attr("hash")?,
        inline(&[replay_page::SCRIPT]).get_attr("hash")?
    );
    let page = page.context("No run of this search was recorded")?;
    Ok(Response::new(200, "text/html", page).with("Content-Security-Policy", policy))
}

fn submission(session: &mut MarkingSession, key: &str, rest: &[&str]) -> anyhow::Result<Value> {
    let place = session.place_of(key)?;
    let middle = match rest {
        ["edit"] => Middle::Editor,
        ["beside", other] => Middle::Beside(session.place_of(other)?),
        _ => Middle::Source,
    };
    let holder = session
        .claim_lock
        .others()
        .holder(&session.all()[place].id)
        .map(String::from);
    // A submission can be read though the disk is full.
    let _ = session.claim(holder.is_none().then_some(place));
    Ok(context! { holder, ..sheet::context(session, place, middle)? })
}

/// What marks can be given for.
fn scheme(marking: &Marking) -> Value {
    let assignment = marking.assignment;
    let rubric = marking.rubric.iter().map(|line| context! {
        id => line.id,
        item => Serde(line.item),
        seen => &*line.standing.latest.entry.id,
        by => &*line.standing.latest.entry.by,
        rival => line.standing.rival().map(|act| format!("{} {}", act.entry.by, marking.describe(&act.change.decision))),
    });
    let groups = assignment.groups.iter().filter(|group| group.points > 0.0);
    context! {
        rubric => rubric.collect::<Value>(),
        groups => groups.map(|group| context! { name => &*group.name, title => &*group.title, points => group.points }).collect::<Value>(),
        manual => manual_groups(assignment).map(|group| group.name.clone()).collect::<Value>(),
        due => assignment.policy.as_ref().map(|policy| policy.show_clock(policy.due)),
    }
}

/// The id of an item for each time that it is applied.
fn uses_of_items(session: &MarkingSession) -> Value {
    let standing = session
        .all()
        .iter()
        .flat_map(|graded| session.ledger().standing(&graded.id));
    let applied = standing.filter_map(|slot| match &slot.latest.change.decision {
        Decision::Apply { item, value: true } => Some(item.clone()),
        _ => None,
    });
    context! { uses => applied.collect::<Value>() }
}
