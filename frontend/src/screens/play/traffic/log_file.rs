//! The files that the protocol view opens: its own export, and the log of `snake-mcp tap`.
//!
//! Both are JSON Lines. A line that states a `format` and a `version` says what follows.

use std::{collections::HashMap, time::SystemTime};

use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use snake_shared::wire::{RpcExchange, RpcPeer};

use crate::json;

const EXPORT_FORMAT: &str = "snake-mcp-protocol";
const TAP_FORMAT: &str = "snake-mcp-tap";
/// Each of the two formats has had only this version.
const VERSION: u64 = 1;
const MAX_BYTES: usize = 32 << 20;

/// Why a file cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogError {
    TooLarge,
    NotUtf8,
    /// It is neither of the two formats.
    Foreign,
    Newer,
    /// The line with this number cannot be read.
    Damaged(usize),
    NoMessages,
}

/// One line of a tap's log.
#[derive(Deserialize)]
struct TapEntry<'a> {
    time: &'a str,
    pid: u32,
    from: &'a str,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    text: Option<String>,
    program: Option<String>,
}

/// Turns the entries of a tap's log into exchanges.
#[derive(Default)]
struct TapReader {
    exchanges: Vec<RpcExchange>,
    /// The name of each tap's client, or until that is known, of its server's program.
    names: HashMap<u32, String>,
    /// The index and the time of each unanswered request, by its tap, its sender and its id.
    open: HashMap<(u32, bool, String), (usize, u64)>,
}

pub fn write<'a>(exchanges: impl Iterator<Item = &'a RpcExchange>) -> String {
    let header = json!({"format": EXPORT_FORMAT, "version": VERSION}).to_string();
    let lines = exchanges.filter_map(|exchange| serde_json::to_string(exchange).ok());
    [header].into_iter().chain(lines).map(|line| line + "\n").collect()
}

/// Whether `bytes` begin as one of the two formats does. A tap's log may have lost its first lines.
pub fn is_log_file(bytes: &[u8]) -> bool {
    let first_line = bytes.trim_ascii_start().split(|&byte| byte == b'\n').next();
    let line = first_line.unwrap_or_default();
    let first: Value = json::from_bytes(line).unwrap_or_default();
    first["format"] == EXPORT_FORMAT || (first["pid"].is_u64() && first["from"].is_string())
}

/// The file's exchanges, in order and with new ids. A last line that was cut short is left out,
/// because a tap may still be writing it.
pub fn read(bytes: &[u8]) -> Result<Vec<RpcExchange>, LogError> {
    if bytes.len() > MAX_BYTES {
        return Err(LogError::TooLarge);
    }
    if !is_log_file(bytes) {
        return Err(LogError::Foreign);
    }
    let mut tap = TapReader::default();
    let mut is_export = false;
    for (number, line) in (1..).zip(bytes.split_inclusive(|&byte| byte == b'\n')) {
        let fields: Value = match json::from_bytes(line) {
            Some(fields) => fields,
            None if line.trim_ascii().is_empty() || !line.ends_with(b"\n") => continue,
            None if str::from_utf8(line).is_err() => return Err(LogError::NotUtf8),
            None => return Err(LogError::Damaged(number)),
        };
        if fields["format"] == EXPORT_FORMAT || fields["format"] == TAP_FORMAT {
            if fields["version"].as_u64() > Some(VERSION) {
                return Err(LogError::Newer);
            }
            is_export = fields["format"] == EXPORT_FORMAT;
        }
        let damaged = LogError::Damaged(number);
        if !is_export {
            tap.add(&json::from_bytes(line).ok_or(damaged)?);
        } else if fields.get("format").is_none() {
            tap.exchanges.push(json::from_bytes(line).ok_or(damaged)?);
        }
    }
    let mut exchanges = tap.exchanges;
    for (id, exchange) in (0..).zip(&mut exchanges) {
        exchange.id = id;
    }
    if exchanges.is_empty() { Err(LogError::NoMessages) } else { Ok(exchanges) }
}

impl TapReader {
    fn add(&mut self, entry: &TapEntry) {
        if let Some(program) = &entry.program {
            self.names.insert(entry.pid, program.clone());
        }
        if let Some(message) = entry.message {
            let batch = serde_json::from_str::<Vec<&RawValue>>(message.get());
            for message in batch.unwrap_or_else(|_| vec![message]) {
                let parsed = serde_json::from_str(message.get()).unwrap_or_default();
                self.add_message(entry, &parsed, message.get());
            }
        } else if let Some(text) = entry.text.as_ref().filter(|text| !text.trim().is_empty()) {
            self.add_message(entry, &Value::Null, text);
        }
    }

    fn add_message(&mut self, entry: &TapEntry, message: &Value, text: &str) {
        let time = humantime::parse_rfc3339(entry.time).unwrap_or(SystemTime::UNIX_EPOCH);
        let at_us =
            time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
        let is_from_client = entry.from == "client";
        let id = message["id"].to_string();
        if message.get("method").is_none()
            && let Some((index, sent_us)) =
                self.open.remove(&(entry.pid, !is_from_client, id.clone()))
        {
            let duration_us = at_us.saturating_sub(sent_us);
            return self.exchanges[index].answer(message, text.to_owned(), duration_us);
        }

        if let Some(name) = RpcExchange::client_name_in(message) {
            self.names.insert(entry.pid, name.to_owned());
        }
        let exchange = RpcExchange {
            at: (at_us / 1000) as i64,
            client: self.names.get(&entry.pid).cloned().unwrap_or_default(),
            transport: if entry.from == "stderr" { "stderr" } else { "stdio" }.to_owned(),
            from: if is_from_client { RpcPeer::Client } else { RpcPeer::Server },
            message: text.to_owned(),
            ..RpcExchange::describing(message)
        };
        if exchange.is_pending {
            self.open.insert((entry.pid, is_from_client, id), (self.exchanges.len(), at_us));
        }
        self.exchanges.push(exchange);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXPORT_V1: &str = include_str!("../../../../../tests/browser/fixtures/protocol-v1.jsonl");
    const TAP_V1: &str = include_str!("../../../../../tests/chat_and_eval/fixtures/tap-v1.jsonl");

    fn tap_line(micros: u32, pid: u32, from: &str, message: Value) -> String {
        let time = format!("2026-12-25T12:00:00.{micros:06}Z");
        format!("{}\r\n", json!({"time": time, "pid": pid, "from": from, "message": message}))
    }

    #[test]
    fn version_1_of_each_format_opens_and_an_export_is_written_back_as_it_was() {
        assert_eq!(write(read(EXPORT_V1.as_bytes()).unwrap().iter()), EXPORT_V1);
        assert_eq!(read(TAP_V1.as_bytes()).unwrap()[0].message, r#"{ "id": 0,  "method": "蛇" }"#);
    }

    #[test]
    fn a_taps_responses_are_paired_by_process_direction_and_id() {
        let hello =
            json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "A"}}});
        let log = [
            tap_line(0, 7, "client", hello),
            tap_line(10, 8, "client", json!([{"id": 1, "method": "ping"}])),
            tap_line(20, 7, "server", json!({"id": 1, "method": "roots/list"})),
            tap_line(50, 7, "server", json!({"id": 1, "result": {}})),
            tap_line(90, 7, "client", json!({"id": 1, "error": {"code": -32601}})),
            r#"{"time":"2026-12-25T12:00:01Z","pid":8,"from":"ser"#.to_owned(),
        ];
        let exchanges = read(log.concat().as_bytes()).unwrap();
        let rows =
            exchanges.iter().map(|it| json!([it.client, it.method, it.duration_us, it.error]));
        let expected = [
            json!(["A", "initialize", 50, null]),
            json!(["", "ping", null, null]),
            json!(["A", "roots/list", 70, "-32601"]),
        ];
        assert_eq!(Vec::from_iter(rows), expected);
    }

    #[test]
    fn a_file_that_cannot_be_opened_says_why() {
        let header = EXPORT_V1.lines().next().unwrap();
        let cases = [
            (b"".to_vec(), LogError::Foreign),
            (br#"{"format":"snake-mcp-game"}"#.to_vec(), LogError::Foreign),
            (format!("{header}\n").into_bytes(), LogError::NoMessages),
            (header.replace('1', "2").into_bytes(), LogError::Newer),
            (format!("{header}\n\n{{}}\n").into_bytes(), LogError::Damaged(3)),
            ([header.as_bytes(), b"\n\"\xc9\xdf\"\n"].concat(), LogError::NotUtf8),
            (vec![b' '; MAX_BYTES + 1], LogError::TooLarge),
        ];
        for (bytes, expected) in cases {
            assert_eq!(read(&bytes), Err(expected));
        }
    }
}
