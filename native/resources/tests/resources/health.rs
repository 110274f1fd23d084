//! `Http`, against servers on loopback that answer one request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::scratch::Scratch;

/// Returns the request's head.
fn answer(mut stream: impl Read + Write, status: &str) -> String {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    _ = write!(
        stream,
        "HTTP/1.1 {status}\r\nLocation: /login\r\nContent-Length: 10\r\n\r\nstatus: up"
    );
    _ = stream.flush();
    head.join("\n")
}

fn serve(scheme: &'static str, status: &'static str) -> (String, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("{scheme}://{}/health", listener.local_addr().unwrap());
    let server = thread::spawn(move || {
        let stream = listener.accept().unwrap().0;
        if scheme == "http" {
            answer(stream, status)
        } else {
            answer(StreamOwned::new(tls(), stream), status)
        }
    });
    (url, server)
}

fn tls() -> ServerConnection {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    #[expect(deprecated, reason = "a test on loopback needs no post-quantum key exchange")]
    let provider = rustls::crypto::ring::default_provider();
    let settings = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.der().clone()], key.into());
    ServerConnection::new(settings.unwrap().into()).unwrap()
}

fn check(
    scheme: &'static str,
    status: &'static str,
    mut properties: Value,
) -> (Vec<String>, String) {
    let (url, server) = serve(scheme, status);
    properties["Url"] = url.into();
    (Scratch::new().test("Http", &properties), server.join().unwrap())
}

#[test]
fn the_status_and_the_text_must_both_be_right() {
    let (differences, request) =
        check("http", "200 OK", json!({ "Contains": ": up", "Headers": { "Host": "shop" } }));
    assert_eq!(differences, [""; 0]);
    assert!(
        request.starts_with("GET /health ")
            && request.matches("host: ").count() == 1
            && request.contains("host: shop"),
        "{request}"
    );

    let wrong = [
        "Status: desired 200, actual 503.",
        r#"Contains: desired "UP", actual "Not in the answer"."#,
    ];
    assert_eq!(check("http", "503 Busy", json!({ "Contains": "UP" })).0, wrong);
}

#[test]
fn a_redirect_is_the_answer() {
    assert_eq!(check("http", "302 Found", json!({})).0, ["Status: desired 200, actual 302."]);
    assert_eq!(check("http", "302 Found", json!({ "Status": 302 })).0, [""; 0]);
}

#[test]
fn a_certificate_must_be_trusted_unless_that_is_waived() {
    let (differences, request) = check("https", "200 OK", json!({}));
    assert!(differences[0].contains("No answer") && request.is_empty(), "{differences:?}");
    assert_eq!(check("https", "200 OK", json!({ "SkipCertificateCheck": true })).0, [""; 0]);
}

#[test]
fn a_server_that_never_answers_fails_the_check() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut scratch = Scratch::new();
    scratch.timeout = Some(Duration::from_millis(200));
    scratch.refuses(
        "Http",
        &json!({ "Url": format!("http://{}/", silent.local_addr().unwrap()) }),
        "No answer: timeout",
    );
}
