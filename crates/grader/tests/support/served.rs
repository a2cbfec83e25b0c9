//! Starts `grader review`, and sends it the same requests as its page would.
#![allow(
    dead_code,
    reason = "the tests and the benchmark each use their own part"
)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use regex::Regex;
use serde_json::{Map, Value, json};

pub struct Served {
    child: Child,
    pub link: String,
    pub host: String,
    /// The path of the link that the grader printed, including the secret token.
    pub path: String,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Served {
    pub fn start(out: &Path, marker: &str) -> Self {
        Self::start_by(Command::new(env!("CARGO_BIN_EXE_grader")), out, marker)
    }

    pub fn start_by(mut grader: Command, out: &Path, marker: &str) -> Self {
        grader
            .arg("review")
            .arg(out)
            .args(["--marker", marker, "--no-open"]);
        let mut child = grader
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let link = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let (host, path) = link
            .strip_prefix("http://")
            .unwrap()
            .split_once('/')
            .unwrap();
        Self {
            child,
            host: host.into(),
            path: format!("/{path}"),
            link,
        }
    }

    /// Asks the grader to end, by a signal that it treats as it does Ctrl+C. It waits until the grader has ended.
    pub fn interrupt(mut self) {
        let id = self.child.id().to_string();
        let mut kill = Command::new("sh");
        assert!(
            kill.args(["-c", "kill -TERM $0", &id])
                .status()
                .unwrap()
                .success()
        );
        self.child.wait().unwrap();
    }

    pub fn send(&self, request: &str) -> Answer {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        Answer {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    #[track_caller]
    pub fn page(&self, query: &str) -> String {
        let answer = self.send(&format!(
            "GET {}{query} HTTP/1.1\r\nHost: {}\r\n\r\n",
            self.path, self.host
        ));
        assert_eq!(answer.status, 200, "{}", answer.body);
        answer.body
    }

    pub fn post(&self, action: &str, fields: &[(&str, &str)]) -> Answer {
        let mut lists = Map::new();
        for (name, value) in fields {
            lists
                .entry(*name)
                .or_insert(json!([]))
                .as_array_mut()
                .unwrap()
                .push(json!(value));
        }
        let body = json!({"action": action, "fields": lists}).to_string();
        let Self { host, path, .. } = self;
        self.send(&format!("POST {path}act HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
    }

    #[track_caller]
    pub fn act(&self, action: &str, fields: &[(&str, &str)]) -> Value {
        let answer = self.post(action, fields);
        assert_eq!(answer.status, 200, "{}", answer.body);
        serde_json::from_str(&answer.body).unwrap()
    }

    /// Returns the query string of the link to the named submission in the queue.
    #[track_caller]
    pub fn query_of(&self, name: &str) -> String {
        first(&format!(r#"href="(\?s=\w+)"><bdi>{name}<"#), &self.page(""))
    }

    /// Returns the token that an action on the named submission must send, read from the
    /// submission's page.
    #[track_caller]
    pub fn token(&self, name: &str) -> String {
        field("on", &self.page(&self.query_of(name)))
    }

    #[track_caller]
    pub fn act_on(&self, name: &str, action: &str, fields: &[(&str, &str)]) -> Value {
        self.act(action, &[&[("on", &*self.token(name))], fields].concat())
    }
}

/// The values of the page's hidden fields of this name.
pub fn fields(name: &str, page: &str) -> Vec<String> {
    let pattern = Regex::new(&format!(r#"type="hidden" name="{name}" value="([^"]*)""#)).unwrap();
    let found = pattern.captures_iter(page);
    found.map(|found| found[1].into()).collect()
}

/// The value of the page's first hidden field of this name.
#[track_caller]
pub fn field(name: &str, page: &str) -> String {
    first(
        &format!(r#"type="hidden" name="{name}" value="([^"]*)""#),
        page,
    )
}

#[track_caller]
fn first(pattern: &str, page: &str) -> String {
    Regex::new(pattern).unwrap().captures(page).expect(pattern)[1].into()
}

/// Kills the server with no warning, so every test also shows that nothing was left unsaved.
impl Drop for Served {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
