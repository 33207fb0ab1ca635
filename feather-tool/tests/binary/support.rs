//! Runs the command, and starts the service.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

pub const PATIENCE: Duration = Duration::from_secs(30);

pub fn order_schema() -> Value {
    json!({
        "type": "object",
        "properties": {"name": {"type": "string"}, "quantity": {"type": "integer", "minimum": 1}},
        "required": ["name", "quantity"]
    })
}

pub fn file(content: impl ToString) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.to_string().as_bytes()).unwrap();
    file
}

pub fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

/// With no model, token or proxy from the environment.
pub fn feather(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_feather"));
    command.args(arguments).env_clear();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let mut child = feather(arguments).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    Ran {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in {text}");
}

pub struct Server {
    pub child: Child,
    address: String,
    log: BufReader<ChildStderr>,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[], &[])
    }

    pub fn with(options: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut command = feather(&["serve", "--port", "0"]);
        let mut child = command.args(options).envs(variables.iter().copied()).spawn().unwrap();
        let (mut log, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        let port = line.trim().strip_prefix("listening on http://127.0.0.1:").expect(&line);
        Self { child, address: format!("127.0.0.1:{port}"), log }
    }

    pub fn send(&self, route: &str, headers: &[(&str, &str)], body: &str) -> (u16, Value) {
        let request = agent().post(format!("http://{}{route}", self.address));
        let request = headers.iter().fold(request, |all, (name, value)| all.header(*name, *value));
        let response = request.send(body).unwrap();
        let status = response.status().as_u16();
        (status, serde_json::from_reader(response.into_body().into_reader()).unwrap())
    }

    /// The reply to a request that must be served.
    #[track_caller]
    pub fn post(&self, route: &str, body: Value) -> Value {
        let (status, reply) = self.send(route, &[], &body.to_string());
        assert_eq!(status, 200, "{reply}");
        reply
    }

    #[track_caller]
    pub fn assert_rejects(&self, route: &str, body: impl ToString, status: u16, detail: &str) {
        let (got, reply) = self.send(route, &[], &body.to_string());
        assert_eq!(got, status, "{reply}");
        assert_has(reply["detail"].as_str().unwrap(), detail);
    }

    pub fn get(&self, route: &str) -> (u16, String) {
        let response = agent().get(format!("http://{}{route}", self.address)).call().unwrap();
        (response.status().as_u16(), response.into_body().read_to_string().unwrap())
    }

    /// A connection on which `start` has been sent.
    pub fn connect(&self, start: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    }

    pub fn await_log(&mut self, part: &str) {
        assert!(self.log.by_ref().lines().any(|line| line.unwrap().contains(part)));
    }

    /// Stops the service, and gives its log.
    pub fn stop(mut self) -> String {
        self.child.kill().unwrap();
        std::io::read_to_string(&mut self.log).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn agent() -> ureq::Agent {
    let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
    config.timeout_global(Some(PATIENCE)).build().into()
}
