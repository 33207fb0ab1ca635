//! A stand-in for a model, so that the programs run with no key.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Serves Chat Completions on loopback, with one of `messages` for each request, and gives the base URL.
pub fn mock_endpoint(messages: Vec<Value>) -> io::Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}/v1", listener.local_addr()?);
    std::thread::spawn(move || {
        messages.into_iter().try_for_each(|message| answer(&listener.accept()?.0, message))
    });
    Ok(url)
}

fn answer(mut socket: &TcpStream, mut message: Value) -> io::Result<()> {
    let mut request = BufReader::new(socket);
    let headers: Vec<String> = request
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = headers
        .iter()
        .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    io::copy(&mut request.take(length.unwrap_or(0)), &mut io::sink())?;

    message["role"] = "assistant".into();
    let choice = json!({"index": 0, "message": message, "finish_reason": "stop"});
    let body = json!({"id": "1", "object": "chat.completion", "created": 0, "model": "mock", "choices": [choice]});
    write!(
        socket,
        "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close\r\n\r\n{body}"
    )
}
