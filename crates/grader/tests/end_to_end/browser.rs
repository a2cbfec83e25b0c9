//! Controls headless Chromium through its DevTools protocol, for the tests of web pages.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{have, skip};

/// The shell command that starts Chromium with its pipe on descriptors 3 and 4. Chromium's own
/// sandbox is turned off for root and on GitHub's runners, where it cannot start.
const LAUNCH: &str = r#"[ "$(id -u)" = 0 -o -n "$GITHUB_ACTIONS" ] && set -- --no-sandbox "$@"; exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#;
const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    _profile: TempDir,
}

#[cfg_attr(
    not(target_os = "linux"),
    expect(dead_code, reason = "the marking page is tested on Linux")
)]
impl Browser {
    /// A browser with one blank tab, if Chromium is installed.
    pub fn start() -> Option<Self> {
        if !have("chromium") {
            return None;
        }
        let profile = TempDir::new().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", LAUNCH, "sh"])
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", profile.path().display()));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self {
            child,
            replies,
            session: None,
            calls: 0,
            events: Vec::new(),
            _profile: profile,
        };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call(
            "Target.attachToTarget",
            json!({"targetId": tab["targetId"], "flatten": true}),
        );
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        Some(browser)
    }

    /// Loads a page in a window `width` pixels wide.
    pub fn open(&mut self, page: &Path, width: u32) {
        self.visit(&format!("file://{}", page.display()), width);
    }

    pub fn visit(&mut self, link: &str, width: u32) {
        let window =
            json!({"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", window);
        self.events.clear();
        self.call("Page.navigate", json!({"url": link}));
        self.wait_for_load();
    }

    /// Presses each key, and waits until the page has done what it asks.
    pub fn keys(&mut self, keys: &[&str]) {
        for &key in keys {
            let (text, code) = match key {
                "Enter" => ("\r", 13),
                "Tab" => ("", 9),
                "Escape" => ("", 27),
                "ArrowLeft" => ("", 37),
                "ArrowRight" => ("", 39),
                letter => (letter, 0),
            };
            for kind in ["keyDown", "keyUp"] {
                self.call(
                    "Input.dispatchKeyEvent",
                    json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code}),
                );
            }
            self.wait_until_idle();
        }
    }

    /// Presses the key of each character, and does not wait for the page.
    pub fn type_quickly(&mut self, text: &str) {
        for key in text.chars() {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": "keyDown", "key": key, "text": key}),
            );
        }
    }

    /// Clicks with the mouse on the middle of an element, which must be in view and not covered.
    #[track_caller]
    pub fn click_without_waiting(&mut self, selector: &str, clicks: u32) {
        let middle = self.eval(&format!(
            "{{ const element = document.querySelector({selector:?}), box = element.getBoundingClientRect();
            const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
            element.contains(document.elementFromPoint(x, y)) ? [x, y] : null }}"
        ));
        assert!(middle.is_array(), "{selector} is not in view");
        for count in 1..=clicks {
            for kind in ["mousePressed", "mouseReleased"] {
                let event = json!({"type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": count});
                self.call("Input.dispatchMouseEvent", event);
            }
        }
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.click_without_waiting(selector, 1);
        self.wait_until_idle();
    }

    /// Follows a link and waits for the next page to load. On a busy machine, the old page can
    /// still look idle.
    #[track_caller]
    pub fn follow_link(&mut self, selector: &str) {
        (self.events).retain(|event| event["method"] != "Page.loadEventFired");
        self.click_without_waiting(selector, 1);
        self.wait_for_load();
        self.wait_until_idle();
    }

    pub fn value_of(&mut self, selector: &str) -> String {
        let value = self.eval(&format!("document.querySelector({selector:?}).value"));
        value.as_str().unwrap().into()
    }

    /// Waits until the page has no work in progress. A page that is being unloaded returns an
    /// error, which counts as busy.
    pub fn wait_until_idle(&mut self) {
        let is_idle = "new Promise(done => setTimeout(() =>
            done(document.readyState == 'complete' && document.body.ariaBusy == 'false'), 20))";
        for _ in 0..6000 {
            let reply = self.exchange(
                "Runtime.evaluate",
                json!({"expression": is_idle, "awaitPromise": true}),
            );
            if reply["result"]["result"]["value"] == true {
                return;
            }
            thread::sleep(Duration::from_millis(10));
        }
        panic!("the page stays busy");
    }

    /// Types text into the focused element.
    pub fn say(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn save_downloads_in(&mut self, folder: &Path) {
        self.call(
            "Page.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": folder}),
        );
    }

    pub fn choose_file(&mut self, selector: &str, file: &Path) {
        let found = self.call(
            "Runtime.evaluate",
            json!({"expression": format!("document.querySelector({selector:?})")}),
        );
        self.call(
            "DOM.setFileInputFiles",
            json!({"files": [file], "objectId": found["result"]["objectId"]}),
        );
    }

    /// Checks the page with axe-core, in light and dark colours. `.ci/install-tools` fetches
    /// axe-core.
    #[track_caller]
    pub fn assert_is_accessible(&mut self) {
        let cache = env::var_os("XDG_CACHE_HOME")
            .map_or(env::home_dir().unwrap().join(".cache"), PathBuf::from);
        let Ok(axe) =
            fs::read_to_string(cache.join("knights-tour-axe/node_modules/axe-core/axe.min.js"))
        else {
            return skip("axe-core is not installed");
        };
        self.eval(&(axe + ";0"));
        for scheme in ["dark", "light"] {
            self.call(
                "Emulation.setEmulatedMedia",
                json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
            );
            let faults = self.eval(
                "axe.run().then(run => run.violations.map(one => [one.id, one.nodes[0].html]))",
            );
            assert_eq!(faults, json!([]), "{scheme}");
        }
    }

    pub fn wait_for_load(&mut self) {
        while self
            .events
            .extract_if(.., |event| event["method"] == "Page.loadEventFired")
            .count()
            == 0
        {
            let event = self.receive();
            self.events.push(event);
        }
    }

    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let request =
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].clone()
    }

    /// The text of each visible element that matches, with single spaces between its words.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let visible = format!(
            "[...document.querySelectorAll({selector:?})].filter(e => e.checkVisibility())"
        );
        let texts = self.eval(&format!(
            r"{visible}.map(e => (e.innerText ?? '').replace(/\s+/g, ' ').trim())"
        ));
        serde_json::from_value(texts).unwrap()
    }

    /// Focuses an element and presses Enter, as someone with no mouse would.
    pub fn press(&mut self, selector: &str) {
        self.eval(&format!("document.querySelector({selector:?}).focus()"));
        // Forget earlier events, so that they cannot end the wait for the page that this key opens.
        self.events
            .retain(|event| event["method"] != "Page.loadEventFired");
        for kind in ["keyDown", "keyUp"] {
            let key =
                json!({"type": kind, "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13});
            self.call("Input.dispatchKeyEvent", key);
        }
    }

    pub fn type_into(&mut self, selector: &str, text: &str) {
        self.eval(&format!(
            "{{ const box = document.querySelector({selector:?}); box.focus(); box.select() }}"
        ));
        self.say(text);
    }

    /// Returns the problems since the page was opened: errors, violations of its security policy,
    /// pop-up dialogs, and requests for other resources.
    pub fn complaints(&self) -> Vec<&Value> {
        let is_complaint = |event: &&Value| match event["method"].as_str() {
            Some("Log.entryAdded" | "Runtime.exceptionThrown" | "Page.javascriptDialogOpening") => {
                true
            }
            Some("Network.requestWillBeSent") => {
                let is_ours = event["params"]["request"]["url"]
                    .as_str()
                    .is_some_and(|url| url.starts_with("http://127.0.0.1:"));
                event["params"]["type"] != "Document" && !is_ours
            }
            _ => false,
        };
        self.events.iter().filter(is_complaint).collect()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let message = self.exchange(method, params);
        assert!(message["error"].is_null(), "{method}: {message}");
        message["result"].clone()
    }

    fn exchange(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let message = self.receive();
            if message["id"] == self.calls {
                return message;
            }
            self.events.push(message);
        }
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.replies.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "Chromium has stopped");
        serde_json::from_slice(&message).unwrap()
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe is closed, which `wait` does.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
