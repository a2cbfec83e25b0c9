//! Checks that the marking page rejects requests that lack the token or come from another site.

use super::course::Course;
use super::served::field;
use crate::support::{assert_contains, write};

#[test]
fn every_request_needs_the_token_and_our_own_host_and_origin() {
    let Some(course) = Course::graded() else {
        return;
    };
    let (served, other) = (course.serve("first"), course.serve("second"));
    let (host, path) = (&served.host, &served.path);
    assert!(host.starts_with("127.0.0.1:") && path.len() > 40 && *path != other.path);
    let ours = format!("Host: {host}\r\n");
    let long = "x".repeat(300_000);
    for (line, headers, status) in [
        (format!("GET {path}"), ours.clone(), 200),
        // A tunnel has a port of its own, and pages on other ports may have set cookies.
        (
            format!("GET {path}"),
            "Host: localhost:8080\r\n".into(),
            200,
        ),
        (
            format!("GET {path}"),
            format!("{ours}Cookie: {}\r\n", &long[..60_000]),
            200,
        ),
        (
            format!("GET {path}"),
            "Host: localhost.elsewhere.example\r\n".into(),
            403,
        ),
        ("GET /".into(), ours.clone(), 403),
        (format!("GET {}", other.path), ours.clone(), 403),
        (format!("GET {path}"), String::new(), 403),
        (
            format!("GET {path}"),
            "Host: elsewhere.example\r\n".into(),
            403,
        ),
        (
            format!("GET {path}"),
            format!("{ours}Origin: http://elsewhere.example\r\n"),
            403,
        ),
        (format!("POST {path}act"), ours.clone(), 403),
        (
            format!("POST {path}act"),
            format!("{ours}Origin: http://{}\r\n", other.host),
            403,
        ),
        (
            format!("POST {path}act"),
            format!("{ours}Origin: http://{host}\r\nContent-Length: 99999999999\r\n"),
            413,
        ),
        (
            format!("GET {path}"),
            format!("{ours}Long: {long}\r\n"),
            400,
        ),
        (format!("GET {path}results.json"), ours.clone(), 404),
        (format!("GET {path}../roster.csv"), ours.clone(), 404),
        (format!("GET {path}?s=../../roster.csv"), ours.clone(), 409),
    ] {
        let answer = served.send(&format!("{line} HTTP/1.1\r\n{headers}\r\n"));
        assert_eq!(
            (answer.status, answer.body.contains("broken")),
            (status, status == 200),
            "{line} {headers:.200}"
        );
        assert_contains(&answer.head, "Content-Security-Policy: default-src 'none'");
    }
}

#[test]
fn an_edited_copy_runs_contained() {
    let Some(course) = Course::graded() else {
        return;
    };
    write(course.at("answers"), "4");
    let served = course.serve("first");
    let key = field("key", &served.page(&served.query_of("broken")));
    let escape = format!("open({:?}, 'w')\n", course.at("escaped"));
    let peek = format!("input()\nprint(open({:?}).read())\n", course.at("answers"));
    for text in [escape, peek] {
        let done = served.act("regrade", &[("key", &key), ("text", &text)]);
        assert_contains(
            done["message"].as_str().unwrap(),
            "The edited copy earns 0.",
        );
    }
    assert!(!course.at("escaped").exists());
}

#[test]
fn a_port_can_be_chosen_and_one_that_is_in_use_is_named() {
    let Some(course) = Course::graded() else {
        return;
    };
    let served = course.serve("first");
    let port = served.host.rsplit(':').next().unwrap();
    let second = course.run(&format!("review out --no-open --port {port}"));
    assert_contains(
        &second.expect_code(2).stderr,
        &format!("cannot listen on port {port}"),
    );
}
