//! Decides which requests the marking page's server accepts. A request must contain the secret
//! token from the link that `grader review` printed, and must not come from another site's page.
//!
//! The token is the first part of every path. A cookie would not be safe, because the browser would
//! also send it to every other port of this machine.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};

use sha2::{Digest, Sha256};

use super::http::{HttpResponse, RequestHead};
use crate::text::pattern;

pattern!(THIS_MACHINE = r"^(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?$");

pub struct RequestGuard {
    address: SocketAddr,
    token: String,
    /// A second secret, which works only once and redirects the browser to the link with the token.
    ticket: String,
    is_ticket_used: AtomicBool,
}

/// Returns `bytes` bytes from the system's secure random number generator, as hexadecimal text.
pub fn random_hex(bytes: usize) -> anyhow::Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random)
        .map_err(|cause| anyhow::anyhow!("cannot get random numbers from the system: {cause}"))?;
    Ok(hex::encode(random))
}

impl RequestGuard {
    pub fn new(address: SocketAddr) -> anyhow::Result<Self> {
        Ok(Self {
            address,
            token: random_hex(24)?,
            ticket: random_hex(24)?,
            is_ticket_used: AtomicBool::new(false),
        })
    }

    pub fn link(&self) -> String {
        format!("http://{}/{}/", self.address, self.token)
    }

    pub fn link_for_one_use(&self) -> String {
        format!("http://{}/{}/", self.address, self.ticket)
    }

    /// Returns the part of the path and query that follows `/TOKEN/`. The request must already have
    /// been accepted.
    pub fn path_after_token<'a>(&self, head: &'a RequestHead) -> &'a str {
        head.target.get(self.token.len() + 2..).unwrap_or_default()
    }

    pub fn rejection(&self, head: &RequestHead) -> Option<HttpResponse> {
        if !self.is_from_our_page(head) {
            return Some(HttpResponse::text(
                403,
                "This request came from another address. Open the link that `grader review` \
                 printed.",
            ));
        }
        let word = head
            .target
            .strip_prefix('/')
            .and_then(|rest| rest.split_once('/'));
        match word.map(|(word, _)| word) {
            Some(word) if is_secret(word, &self.token) => None,
            Some(word)
                if is_secret(word, &self.ticket)
                    && !self.is_ticket_used.swap(true, Ordering::SeqCst) =>
            {
                Some(HttpResponse::text(303, "").with("Location", format!("/{}/", self.token)))
            }
            _ => Some(HttpResponse::text(
                403,
                "This link is incomplete or out of date. Open the link that `grader review` \
                 printed.",
            )),
        }
    }

    /// Whether the request's `Host` is this machine, and any `Origin` matches the host. Only a GET
    /// may have no `Origin`. A different host name means that another site has pointed its name at
    /// this machine (DNS rebinding). Any port is allowed, because an SSH tunnel has its own.
    fn is_from_our_page(&self, head: &RequestHead) -> bool {
        let [host] = Vec::from_iter(head.values("host"))[..] else {
            return false;
        };
        let is_ours = |origin: &str| origin.strip_prefix("http://") == Some(host);
        THIS_MACHINE.is_match(host)
            && head.values("origin").all(is_ours)
            && (head.method == "GET" || head.values("origin").next().is_some())
    }
}

/// Whether `word` equals `secret`. Comparing hashes means that the time taken reveals nothing about
/// the secret.
fn is_secret(word: &str, secret: &str) -> bool {
    Sha256::digest(word) == Sha256::digest(secret)
}
