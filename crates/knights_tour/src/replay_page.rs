//! The page that replays a search, for the `knights_tour` and `grader` commands. It promises nothing
//! to other users of this crate.

/// The page's one style sheet.
pub const STYLE: &str = include_str!("replay_page/page.css");
/// The page's one script.
pub const SCRIPT: &str = include_str!("replay_page/page.js");

const PAGE: &str = include_str!("replay_page/page.html");

/// `title` and `introduction` are HTML. `search` is JSON, whose fields the script describes.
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
    // The blanks are filled in one pass, so that braces in a filling stay as they are.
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
