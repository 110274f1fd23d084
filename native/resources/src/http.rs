use std::collections::BTreeMap;
use std::io::Read;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Request, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use crate::Context;
use crate::error::{failed, invalid, require};
use crate::resource::{Difference, Nature, Properties, Resource};

const PATIENCE: Duration = Duration::from_secs(10);
const CANCELLATION_INTERVAL: Duration = Duration::from_millis(25);
const MOST_BYTES: u64 = 16 << 20;

/// A health check: one GET request, which changes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Http {
    /// The address. No proxy is used, and no redirect is followed.
    #[schemars(example = &"http://localhost/health")]
    url: String,
    /// The status that the answer must have.
    #[serde(default = "ok")]
    #[schemars(example = 204)]
    status: u32,
    /// Text that the first 16 MiB of the answer must hold. Case counts.
    contains: Option<String>,
    /// Further headers of the request, such as `Host`.
    headers: Option<BTreeMap<String, String>>,
    /// Accepts a certificate that the machine does not trust, or that is for another name.
    #[serde(default)]
    skip_certificate_check: bool,
}

fn ok() -> u32 {
    200
}

struct Answer {
    status: u32,
    body: String,
}

impl Properties for Http {
    const KEYS: &[&str] = &[];

    fn check(&self) -> Result<()> {
        let is_web = |it: Uri| {
            matches!(it.scheme_str(), Some("http" | "https"))
                && it.host().is_some_and(|it| !it.is_empty())
        };
        require(
            self.url.parse().is_ok_and(is_web),
            "Url must start with http:// or https://, and have its blanks and quotes written as %20 and %22.",
        )?;
        require((100..600).contains(&self.status), "Status must be from 100 to 599.")?;
        let is_empty = self.contains.as_ref().is_some_and(String::is_empty);
        require(!is_empty, "Contains is empty, so any answer would pass.")?;
        self.request().map(drop)
    }
}

impl Resource for Http {
    /// The answer's text is never shown: nothing says what it may hold.
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let answer = match self.ask(context)? {
            Ok(answer) => answer,
            Err(why) => {
                return Ok(vec![Difference::new(
                    "Status",
                    self.status,
                    format!("No answer: {why}"),
                )]);
            }
        };
        let lacking = self.contains.as_deref().filter(|text| !answer.body.contains(text));
        let lacking = lacking.map(|text| Difference::new("Contains", text, "Not in the answer"));
        let status = Difference::between("Status", Some(self.status), answer.status);
        Ok(status.into_iter().chain(lacking).collect())
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        self.test(context)?.first().map_or(Ok(()), |difference| Err(failed(difference.to_string())))
    }

    /// It makes no second request.
    fn get(&self, _: &Context<'_>) -> Result<Value> {
        Ok(json!({ "Url": self.url }))
    }

    fn nature(&self) -> Nature {
        Nature::Check
    }
}

impl Http {
    fn request(&self) -> Result<Request<()>> {
        let headers = self.headers.iter().flatten();
        let request =
            headers.fold(Request::get(&self.url), |it, (name, value)| it.header(name, value));
        request.body(()).map_err(|cause| invalid(format!("Headers has an {cause}.")))
    }

    /// The request blocks, so it is made on a thread that a cancelled run can leave behind.
    fn ask(&self, context: &Context<'_>) -> Result<Result<Answer, ureq::Error>> {
        let (agent, request) =
            (self.agent(context.time_left().unwrap_or(PATIENCE)), self.request()?);
        let most_bytes = if self.contains.is_some() { MOST_BYTES } else { 0 };
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || _ = sender.send(exchange(&agent, request, most_bytes)));
        loop {
            match receiver.recv_timeout(CANCELLATION_INTERVAL) {
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Timeout) => context.cancellation.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(failed("The request could not be made."));
                }
            }
        }
    }

    #[expect(
        deprecated,
        reason = "the post-quantum provider is a large C library, to build for every system"
    )]
    fn agent(&self, timeout: Duration) -> Agent {
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
            .root_certs(RootCerts::PlatformVerifier)
            .disable_verification(self.skip_certificate_check);
        let settings = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent("Dsc.PipelineRunner")
            .timeout_global(Some(timeout));
        settings.build().into()
    }
}

fn exchange(agent: &Agent, request: Request<()>, most_bytes: u64) -> Result<Answer, ureq::Error> {
    let (head, body) = agent.run(request)?.into_parts();
    let mut bytes = Vec::new();
    body.into_reader().take(most_bytes).read_to_end(&mut bytes)?;
    Ok(Answer {
        status: head.status.as_u16().into(),
        body: String::from_utf8_lossy(&bytes).into_owned(),
    })
}
