//! Renders the screens of the marking page: the queue, one submission, the rubric and the export
//! form. The URL's query string chooses the screen. The templates in `templates/` build on those of
//! the HTML reports, and the CSS and JavaScript are included in each page.

use std::collections::HashMap;

use anyhow::Context;
use knights_tour::replay_page;
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::claims::NEXT_PAGE;
use super::class::short_digest;
use super::http::HttpResponse;
use super::session::MarkingSession;
use super::{queue, rubric_actions, submission_page};
use crate::assignment::RubricItem;
use crate::marks::Marking;
use crate::report::{Pages, STAFF_STYLE, inline, replay_html};

const TEMPLATES: [(&str, &str); 9] = [
    ("review.html", include_str!("templates/review.html")),
    ("forms.html", include_str!("templates/forms.html")),
    ("queue.html", include_str!("templates/queue.html")),
    ("sheet.html", include_str!("templates/sheet.html")),
    (
        "sheet-findings.html",
        include_str!("templates/sheet-findings.html"),
    ),
    (
        "sheet-source.html",
        include_str!("templates/sheet-source.html"),
    ),
    ("sheet-mark.html", include_str!("templates/sheet-mark.html")),
    ("rubric.html", include_str!("templates/rubric.html")),
    ("export.html", include_str!("templates/export.html")),
];

/// The page's JavaScript modules. They are joined into one script, without their `import` lines.
const SCRIPTS: [&str; 6] = [
    include_str!("assets/page.js"),
    include_str!("assets/drafts.js"),
    include_str!("assets/source.js"),
    include_str!("assets/queue.js"),
    include_str!("assets/posting.js"),
    include_str!("assets/events.js"),
];

pub struct Screens {
    pages: Pages,
    style: Value,
    script: Value,
    policy: String,
}

impl Screens {
    pub fn new() -> anyhow::Result<Self> {
        let mut pages = Pages::new()?;
        for (name, template) in TEMPLATES {
            pages.add(name, template)?;
        }
        let style = inline(&[&STAFF_STYLE[..], &[include_str!("assets/review.css")]].concat());
        let lines = SCRIPTS
            .iter()
            .flat_map(|script| script.split_inclusive('\n'));
        let script = inline(&Vec::from_iter(
            lines.filter(|line| !line.starts_with("import ")),
        ));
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

    /// Renders the screen that `query` names. A query contains only hexadecimal keys and fixed
    /// words, so it needs no URL decoding.
    pub fn show(&self, session: &mut MarkingSession, query: &str) -> anyhow::Result<HttpResponse> {
        let (template, page) = match Vec::from_iter(query.split(['&', '=']))[..] {
            ["replay", key] => return replay(session, key),
            ["s", key, ref rest @ ..] => ("sheet.html", submission(session, key, rest)?),
            ["export"] => (
                "export.html",
                context! { site => session.class.results.origin.to_string() },
            ),
            ["rubric"] => ("rubric.html", rubric(session)?),
            _ => ("queue.html", Value::from(Serde(queue::table(session)))),
        };
        let context = context! {
            page,
            style => self.style.clone(),
            script => self.script.clone(),
            is_served => true,
            title => &*session.class.results.title,
            marker => &*session.marker,
            progress => Serde(queue::progress(session)),
            view => Serde(&session.view),
            notice => session.notice.as_deref(),
            can_undo => !session.undoable.is_empty(),
            can_redo => !session.redoable.is_empty(),
            scheme => session.marking().ok().as_ref().map(scheme),
            read_only => session.snapshot().err().map(|reason| reason.to_string()),
        };
        let html = self.pages.render(template, context)?;
        Ok(HttpResponse::new(200, "text/html", html).with("Content-Security-Policy", &self.policy))
    }
}

/// Returns the page that replays a submission's search. That page has its own CSS and script, and
/// makes no requests to the server.
fn replay(session: &MarkingSession, key: &str) -> anyhow::Result<HttpResponse> {
    let index = session.index_of(key)?;
    let (search, files) = (
        &session.all()[index].examination.search,
        session.files(index)?,
    );
    let page = search
        .as_ref()
        .and_then(|search| replay_html(search, &files));
    let policy = format!(
        "default-src 'none'; frame-ancestors 'none'; img-src data:; style-src {}; script-src {}",
        inline(&[replay_page::STYLE]).get_attr("hash")?,
        inline(&[replay_page::SCRIPT]).get_attr("hash")?
    );
    let page = page.context("There is no replay of this submission's search")?;
    Ok(HttpResponse::new(200, "text/html", page).with("Content-Security-Policy", policy))
}

fn submission(session: &mut MarkingSession, key: &str, rest: &[&str]) -> anyhow::Result<Value> {
    let index = session.index_of(key)?;
    let beside = match rest {
        ["beside", other] => Some(session.index_of(other)?),
        _ => None,
    };
    let claims = session.claim_lock.others();
    let holder = claims.holder(&session.all()[index].id).map(String::from);
    // Ignore a failure to save the claim, so that the submission can still be read when the disk is
    // full.
    let _ = session.claim(NEXT_PAGE, Some(index));
    Ok(context! { holder, ..submission_page::context(session, index, beside)? })
}

/// Returns the template values for the marking scheme: the rubric, the groups and the due time.
fn scheme(marking: &Marking) -> Value {
    let assignment = marking.assignment;
    let rubric = marking.rubric.iter().map(|line| {
        context! {
            id => &*line.id,
            key => short_digest(&line.id),
            item => Serde(line.item),
            token => rubric_actions::state_token(line),
            dispute => marking.dispute_about(&line.id).map(|doubt| doubt.to_string()),
        }
    });
    let groups = assignment.groups.iter().filter(|group| group.points > 0.0);
    context! {
        rubric => rubric.collect::<Value>(),
        groups => groups.map(|group| context! {
            name => &*group.name, title => &*group.title, points => group.points,
        }).collect::<Value>(),
        manual => assignment.manual_groups().map(|group| group.name.clone()).collect::<Value>(),
        due => assignment.policy.as_ref().map(|policy| policy.show_clock(policy.due)),
    }
}

/// Returns the template values for the Rubric screen: the submissions that have each item (keyed by
/// the item's id), and the rubric as TOML for `assignment.toml`.
fn rubric(session: &MarkingSession) -> anyhow::Result<Value> {
    #[derive(serde::Serialize)]
    struct RubricToml<'a> {
        rubric: Vec<&'a RubricItem>,
    }
    let mut holders: HashMap<&str, Vec<Value>> = HashMap::new();
    for (index, graded) in session.all().iter().enumerate() {
        for item in session.ledger().applied_items(&graded.id) {
            let holder =
                context! { key => &*session.class.keys[index], name => session.name(index) };
            holders.entry(item).or_default().push(holder);
        }
    }
    let lines = session
        .marking()
        .map(|marking| marking.rubric)
        .unwrap_or_default();
    let rubric = lines.iter().map(|line| line.item).collect();
    let holders = holders
        .into_iter()
        .map(|(item, all)| (item.to_owned(), Value::from(all)));
    let toml = toml::to_string(&RubricToml { rubric })?;
    Ok(context! { holders => Value::from_pairs(holders), toml })
}
