//! Builds the web page that replays a search. The `knights_tour` and `grader` commands share this
//! module. It is not part of the crate's stable interface.

/// The page's only style sheet.
pub const STYLE: &str = include_str!("replay_page/page.css");
/// The page's only script.
pub const SCRIPT: &str = include_str!("replay_page/page.js");

const PAGE: &str = include_str!("replay_page/page.html");

/// Returns the whole page. `title` and `introduction` are HTML. `search` is JSON, whose fields are
/// described in `page.js`.
pub fn html(title: &str, introduction: &str, search: &str) -> String {
    // A `<` could end the script element that holds the JSON.
    let search = search.replace('<', "\\u003c");
    let fillings = [
        ("title}", title),
        ("introduction}", introduction),
        ("search}", &search),
        ("style}", STYLE),
        ("script}", SCRIPT),
    ];
    // All placeholders are replaced in one pass, so that braces in the inserted text are not
    // mistaken for placeholders.
    let mut pieces = PAGE.split('{');
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        page.extend(
            fillings
                .iter()
                .find_map(|(blank, filling)| Some([filling, piece.strip_prefix(blank)?].concat())),
        );
    }
    page
}
