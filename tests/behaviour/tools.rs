//! Tool calls.

#[path = "../cases/calls.rs"]
mod calls;

use fastrand::Rng;
use feather_core::{Api, ErrorKind, Options, Reply, StructuredOutput, Toolset};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, StructuredOutput)]
struct Note {
    text: String,
}

#[derive(Clone, Debug, PartialEq, StructuredOutput)]
#[serde(rename_all = "snake_case")]
enum Tool {
    /// The free rooms.
    ListRooms,
    /// Book a room.
    Book {
        room: String,
        #[feather(ge = 1, le = 8)]
        hours: u8,
    },
    Save(Note),
    Sleep(u32),
}

fn tools() -> Toolset<Tool> {
    Toolset::new().unwrap()
}

#[test]
fn every_promised_call_is_recovered_and_none_is_wrong() {
    let cases: Vec<Value> = include_str!("../cases/calls.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let faults = calls::faults(&cases, crate::cases::same).concat();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_kind_of_variant_is_a_tool() {
    let read = |name, arguments| tools().read_call(name, arguments);
    assert_eq!(read("list_rooms", ""), Ok(Tool::ListRooms));
    assert_eq!(
        read("book", "{room: 'A', hours: '2',}"),
        Ok(Tool::Book { room: "A".into(), hours: 2 })
    );
    assert_eq!(read("save", r#"{"text": "a"}"#), Ok(Tool::Save(Note { text: "a".into() })));
    assert_eq!(read("sleep", r#"{"value": 5}"#), Ok(Tool::Sleep(5)));
    assert_eq!(
        read("book", r#"{"room": "A", "hours": 1"#).unwrap_err().kind(),
        ErrorKind::Truncated
    );
    assert_eq!(read("book", "").unwrap_err().issues().len(), 2);
    assert!(
        read("cancel", "{}")
            .unwrap_err()
            .retry_prompt()
            .contains(r#""list_rooms", "book", "save", "sleep""#)
    );

    #[derive(Debug, PartialEq, StructuredOutput)]
    #[serde(tag = "tool")]
    enum Tagged {
        Stop,
        Go { steps: u8 },
    }
    #[derive(Debug, PartialEq, StructuredOutput)]
    enum Units {
        On,
        Off,
    }
    assert_eq!(
        Toolset::new().unwrap().read_call("Go", r#"{"steps": 2}"#),
        Ok(Tagged::Go { steps: 2 })
    );
    assert_eq!(Toolset::new().unwrap().read_call("Off", "{}"), Ok(Units::Off));
    assert!(Toolset::<Note>::new().is_err());
}

#[test]
fn a_calls_arguments_can_be_streamed() {
    let mut stream = tools().stream_call("book").unwrap();
    stream.push(r#"{"hours": 2, "room": "Ce"#);
    assert_eq!(stream.preview(), Some(&json!({"hours": 2, "room": "Ce"})));
    stream.push(r#"dar"}"#);
    assert_eq!(stream.finish(), Ok(Tool::Book { room: "Cedar".into(), hours: 2 }));
}

#[test]
fn one_bad_native_call_refuses_them_all() {
    let reply = |hours: u8, stop| {
        let call =
            |id, name, input| json!({"type": "tool_use", "id": id, "name": name, "input": input});
        let content = [
            call("a", "list_rooms", json!({})),
            call("b", "book", json!({"room": "A", "hours": hours})),
        ];
        tools().read_reply(
            &Reply::from_response(&json!({"content": content, "stop_reason": stop})).unwrap(),
        )
    };
    assert_eq!(reply(2, "tool_use").unwrap().calls[1].id.as_deref(), Some("b"));
    assert_eq!(reply(9, "tool_use").unwrap_err().issues()[0].path().to_string(), "book.hours");
    assert_eq!(reply(2, "max_tokens").unwrap_err().kind(), ErrorKind::Truncated);
}

const APIS: [Api; 6] =
    [Api::OpenAiChat, Api::OpenAiResponses, Api::Anthropic, Api::Gemini, Api::Ollama, Api::Mcp];

#[test]
fn definitions_and_the_prompt() {
    let forms = APIS.map(|api| format!("{api:?}: {}", tools().definitions(api).unwrap()));
    insta::assert_snapshot!(format!("{}\n\n{}", forms.join("\n\n"), tools().dump_prompt()));
}

#[test]
fn definitions_are_read_back_from_every_form() {
    for api in APIS {
        let imported = Toolset::from_definitions(&tools().definitions(api).unwrap()).unwrap();
        assert_eq!(
            imported.read_call("book", "{room: 7, hours: 2}"),
            Ok(json!({"room": "7", "hours": 2}))
        );
    }
    let dotted = Toolset::from_definitions(&json!([{"name": "calendar.add"}])).unwrap();
    assert_eq!(
        APIS.map(|api| dotted.definitions(api).is_ok()),
        [false, false, false, true, true, true]
    );
}

#[test]
fn ids_and_prose_come_with_the_calls() {
    let found = tools()
        .extract("[THINK]Hm.[/THINK]Looking.[TOOL_CALLS]list_rooms[CALL_ID]a1b2c3d4e[ARGS]{}</s>")
        .unwrap();
    assert_eq!((found.calls[0].id.as_deref(), &*found.text), (Some("a1b2c3d4e"), "Looking."));
    for prose in [
        "Write `<tool_call>` first.",
        "```\n<tool_call>{\"name\": \"list_rooms\"}</tool_call>\n```",
        "Use [list_rooms()] for that.",
    ] {
        let found = tools().extract(prose).unwrap();
        assert_eq!((found.calls.len(), &*found.text), (0, prose));
    }
}

/// Each format's marks around all calls, between two, and one call of `book`.
#[rustfmt::skip]
const FORMATS: [[&str; 4]; 15] = [
    ["", "\n", "", "<tool_call>\n{\"name\": \"book\", \"arguments\": JSON}\n</tool_call>"],
    ["", "\n", "", "<tool_call>\n<function=book>\n<parameter=room>\nRAW\n</parameter>\n<parameter=hours>\nHOURS\n</parameter>\n</function>\n</tool_call>"],
    ["", "", "", "<tool_call>book<arg_key>room</arg_key><arg_value>RAW</arg_value><arg_key>hours</arg_key><arg_value>HOURS</arg_value></tool_call>"],
    ["[TOOL_CALLS][", ", ", "]", "{\"name\": \"book\", \"arguments\": JSON, \"id\": \"a1b2c3d4e\"}"],
    ["", "", "", "[TOOL_CALLS]book[ARGS]JSON"],
    ["", "; ", "", "{\"name\": \"book\", \"parameters\": JSON}"],
    ["[", ", ", "]", "book(room=QUOTED, hours=HOURS)"],
    ["<｜tool▁calls▁begin｜>", "", "<｜tool▁calls▁end｜>", "<｜tool▁call▁begin｜>book<｜tool▁sep｜>JSON<｜tool▁call▁end｜>"],
    ["<｜tool▁calls▁begin｜>", "\n", "<｜tool▁calls▁end｜>", "<｜tool▁call▁begin｜>function<｜tool▁sep｜>book\n```json\nJSON\n```<｜tool▁call▁end｜>"],
    ["<｜DSML｜function_calls>\n", "\n", "\n</｜DSML｜function_calls>", "<｜DSML｜invoke name=\"book\">\n<｜DSML｜parameter name=\"room\" string=\"true\">RAW</｜DSML｜parameter>\n<｜DSML｜parameter name=\"hours\" string=\"false\">HOURS</｜DSML｜parameter>\n</｜DSML｜invoke>"],
    ["<|tool_calls_section_begin|>", "", "<|tool_calls_section_end|>", "<|tool_call_begin|>functions.book:0<|tool_call_argument_begin|>JSON<|tool_call_end|>"],
    ["", "<|start|>assistant", "", "<|channel|>commentary to=functions.book <|constrain|>json<|message|>JSON<|call|>"],
    ["<minimax:tool_call>\n", "\n", "\n</minimax:tool_call>", "<invoke name=\"book\">\n<parameter name=\"room\">RAW</parameter>\n<parameter name=\"hours\">HOURS</parameter>\n</invoke>"],
    ["", "", "", "<|tool_call>call:book{room:<|\"|>RAW<|\"|>,hours:HOURS}<tool_call|>"],
    ["", "", "", "<start_function_call>call:book{room:<escape>RAW<escape>,hours:HOURS}<end_function_call>"],
];

#[test]
fn any_calls_in_any_format_come_back_equal_and_no_prefix_gives_another() {
    const PIECES: [&str; 14] = [
        "007",
        "true",
        " ",
        "\n",
        "\"",
        "'",
        "}",
        "é日",
        "a<b",
        "</think>",
        "```",
        "[TOOL_CALLS]sleep[ARGS]{\"value\": 1}",
        "\\d",
        ", hours",
    ];
    let (mut rng, tools) = (Rng::with_seed(30), tools());
    for round in 0..900 {
        let [open, between, close, one] = FORMATS[round % FORMATS.len()];
        let room = |rng: &mut Rng| {
            (0..rng.usize(1..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect::<String>()
        };
        let calls: Vec<_> = (0..rng.usize(1..4)).map(|_| (room(&mut rng), rng.u8(1..9))).collect();
        let write = |(room, hours): &(String, u8)| {
            let json = json!({"room": room, "hours": hours}).to_string();
            one.replace("HOURS", &hours.to_string())
                .replace("JSON", &json)
                .replace("QUOTED", &json!(room).to_string())
                .replace("RAW", room)
        };
        let reply =
            format!("{open}{}{close}", calls.iter().map(write).collect::<Vec<_>>().join(between));
        let wanted: Vec<_> =
            calls.into_iter().map(|(room, hours)| Tool::Book { room, hours }).collect();
        let read = |text| {
            tools
                .extract(text)
                .map(|found| found.calls.into_iter().map(|call| call.value).collect::<Vec<_>>())
        };
        assert_eq!(read(&reply).as_ref(), Ok(&wanted), "{reply}");
        assert!(tools.extract_with(&reply, &Options::new().hit_token_limit(true)).is_err());
        for (end, _) in reply.char_indices().filter(|_| round < 120) {
            assert!(
                read(&reply[..end]).ok().is_none_or(|got| wanted.starts_with(&got)),
                "{}",
                &reply[..end]
            );
        }
    }
}

#[test]
fn a_call_does_not_pass_for_prose() {
    for reply in [
        "Sure.<|channel|>commentary to=functions.sleep<|message|>{\"value\": 1}<|call|>",
        "<function=sleep>{\"value\": 1}</function>",
        "call:sleep{value:1}",
    ] {
        assert_eq!(tools().extract(reply).unwrap().calls[0].value, Tool::Sleep(1), "{reply}");
    }
    assert!(tools().extract("<acme:tool_call>sleep 1</acme:tool_call>").is_err());
}

#[test]
fn a_call_that_is_shown_is_not_made_and_none_is_dropped() {
    let call = "[TOOL_CALLS]list_rooms[ARGS]{}";
    let count = |reply: &str| tools().extract(reply).map(|found| found.calls.len()).ok();
    for (reply, wanted) in [
        (format!("Write ``{call}`` to call."), Some(0)),
        ("Write `<tool_call>\n{\"name\": \"list_rooms\"}\n</tool_call>` to call.".into(), Some(0)),
        (format!("Like so: <pre><code>{call}</code></pre>"), Some(0)),
        (format!("The log said:\n\n> {call}\n\nThat is all."), Some(0)),
        (format!("{{\"doc\": \"{call}\"}}"), Some(0)),
        (format!("Sample:\n\n    {call}\n\nDone."), None),
        (format!("Press the ` key. {call} Then `x`."), Some(1)),
        (format!("It is ~~~ fine.\n{call}"), Some(1)),
        (format!("{call}list_rooms[ARGS]{{}}"), None),
        ("First.\n[sleep(value=1)]\nAnd next.\n[list_rooms()]".into(), None),
        ("**Usage:**\n[list_rooms()]".into(), None),
        (r#"{"name": "list_rooms", "parameters": {}}; {"name": "sle"#.into(), None),
    ] {
        assert_eq!(count(&reply), wanted, "{reply}");
    }
    let saved = |reply| tools().extract(reply).unwrap().calls.remove(0).value;
    assert_eq!(saved(r"[save(text='\033[0m')]"), Tool::Save(Note { text: "\x1b[0m".into() }));
    let inner = "<function=sleep>\n<parameter=value>\n1\n</parameter>\n</function>";
    let outer =
        format!("<tool_call>save<arg_key>text</arg_key><arg_value>{inner}</arg_value></tool_call>");
    assert_eq!(saved(&outer), Tool::Save(Note { text: inner.into() }));
}

#[test]
fn fences_inside_fences_are_refused() {
    assert!(tools().extract(&format!("<tool_call>{}", "```json".repeat(100_000))).is_err());
}
