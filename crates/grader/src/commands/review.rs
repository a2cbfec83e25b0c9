//! `grader review` lets a marker finish marking a graded class in a browser. It starts the local
//! web server from the `review` module, prints the link and opens it. The server runs until the
//! marker presses Ctrl+C.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;

use super::output::{CommandStatus, print, print_to_stderr, warn};
use super::progress::ClassProgress;
use crate::results::ResultsOutline;
use crate::review::Server;
use crate::text::one_line;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader review graded/knights-tour
  grader review graded/knights-tour --marker assistant --no-open
  grader review graded/knights-tour --port 8642 --no-open")]
pub struct Args {
    /// The folder that `grade` wrote
    out: PathBuf,
    /// The marker's name, which is saved with each mark [default: your user name]
    #[arg(long, value_name = "NAME")]
    marker: Option<String>,
    /// Listen on this port of 127.0.0.1, for example to use an `ssh -L` tunnel [default: any free
    /// port]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the link without opening a browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    ResultsOutline::open(&args.out)?;
    ensure!(
        args.out.is_dir(),
        "{} is a file. Give the folder that `grade` wrote",
        args.out.display()
    );
    let marker = args
        .marker
        .or(env::var("USER").or(env::var("USERNAME")).ok());
    let marker = one_line(marker.as_deref().unwrap_or("marker").trim());
    ensure!(!marker.is_empty(), "--marker needs a name");
    let server = Server::open(&args.out, marker.clone(), args.port.unwrap_or(0))?;
    print(&format!("{}\n", server.link()))?;
    io::stdout().flush()?;
    print_to_stderr(&format!(
        "Marking as {marker}. Do not share the link above. Each action is saved at once, so you \
         can press Ctrl+C to stop at any time."
    ));
    if !args.no_open
        && let Err(cause) = open::that_detached(server.link_for_one_use())
    {
        warn(&format!(
            "no browser could be started ({cause}), so open the link yourself"
        ));
    }
    server.serve(&|event| ClassProgress::default().show(event));
    Ok(CommandStatus::Success)
}
