//! Rules that are known only at run time, and retries one step at a time.

use feather_core::{Extractor, Issue, Message, Options, Provider, Retry, StructuredOutput, Turn};
use serde::Serialize;
use serde_json::json;

use crate::support::{check, describe};

#[derive(Debug, Serialize, StructuredOutput)]
struct Label(String);

#[derive(Debug, Serialize, StructuredOutput)]
struct Line {
    #[feather(output_name = "tag", max_length = 8)]
    label: String,
    size: Option<u8>,
}

#[derive(Debug, Serialize, StructuredOutput)]
#[serde(tag = "kind")]
enum Action {
    Move { to: Label },
    Close,
}

#[derive(Debug, Serialize, StructuredOutput)]
struct Ticket {
    lines: Vec<Line>,
    spare: Option<Line>,
    action: Option<Action>,
}

fn extractor() -> Extractor<Ticket> {
    let narrowed = Extractor::new()
        .allowed_values("lines[].tag", ["food", "travel"])
        .and_then(|it| it.allowed_values("lines.size", [4, 8]))
        .and_then(|it| it.allowed_values("action.to", &["Tier 2".to_owned()]));
    narrowed.unwrap().validate(|ticket: &Ticket| {
        ticket.lines.is_empty().then(|| Issue::new("lines", "needs one"))
    })
}

#[test]
fn allowed_values_hold_at_their_path_only() {
    let table = [
        (
            "{lines: [{tag: Food, size: 8}], spare: {tag: x, size: 1}, action: {kind: Move, to: tier_2}}",
            r#"{"lines":[{"label":"food","size":8}],"spare":{"label":"x","size":1},"action":{"kind":"Move","to":"Tier 2"}}"#,
        ),
        (
            "{lines: [{tag: x, size: 1}], action: {kind: Move, to: x}}",
            "invalid lines[0].tag:not_allowed lines[0].size:not_allowed action.to:not_allowed",
        ),
        ("{lines: []}", "invalid lines:custom"),
    ];
    let extractor = extractor();
    check(|reply| describe(extractor.extract(reply)), &table);
    check(|reply| describe(extractor.schema().extract(reply)), &table[1..]);
    check(
        |reply| {
            let mut stream = extractor.stream();
            stream.push(reply);
            describe(stream.finish())
        },
        &table,
    );

    let form = extractor.to_json_schema_for(Provider::OpenAi).unwrap();
    assert_eq!(
        form["properties"]["lines"]["items"]["properties"]["tag"]["enum"],
        json!(["food", "travel"])
    );
    assert_eq!(extractor.dump_prompt().matches("\"travel\"").count(), 1);

    let labels = Extractor::<Vec<String>>::new().allowed_values("", ["spam", "ham"]).unwrap();
    assert_eq!(labels.extract("- Spam\n- ham").unwrap(), ["spam", "ham"]);
    assert!(labels.check(&vec!["eggs".into()]).is_err());
}

#[test]
fn a_bad_path_or_value_is_an_error_that_names_it() {
    let error = |path: &str, values: &[&str]| {
        Extractor::<Ticket>::new().allowed_values(path, values).unwrap_err().to_string()
    };
    assert_eq!(error("lines.tags", &["a"]), "lines.tags: there is no such field");
    assert_eq!(error("lines.label", &[]), "lines.label: allowed_values is empty");
    for path in ["lines.tag", "lines.size", "spare"] {
        assert!(error(path, &["far too long"]).contains("does not fit"), "{path}");
    }
    assert!(error("lines[0].tag", &["a"]).contains("index"));
}

#[test]
fn a_conversation_gives_the_value_or_the_next_message() {
    let mut conversation = Retry::for_extractor(&extractor()).max_attempts(2).start("A sandwich.");
    assert!(
        conversation.prompt().starts_with("A sandwich.")
            && conversation.prompt().contains("\"food\"")
    );
    assert!(
        matches!(conversation.step("{lines: []}"), Turn::AskAgain(message) if message.contains("needs one"))
    );
    assert!(
        matches!(conversation.step("{lines: [{tag: food}]}"), Turn::Answered(answered) if answered.attempts() == 2)
    );

    let cut_off = Retry::<Vec<u8>>::new().options(Options::new().hit_token_limit(true));
    assert!(cut_off.run("", |_: &[Message]| Ok::<_, ()>("- 1\n- 2")).is_err());
}

#[test]
fn a_default_holds_only_if_it_is_allowed() {
    #[derive(Serialize, StructuredOutput)]
    struct Route {
        #[serde(default)]
        team: String,
        #[serde(default)]
        copies: Vec<String>,
    }
    let teams = ["billing"];
    let extractor = Extractor::<Route>::new()
        .allowed_values("team", teams)
        .unwrap()
        .allowed_values("copies", teams)
        .unwrap();
    check(
        |reply| describe(extractor.extract(reply)),
        &[
            ("{copies: []}", "invalid team:missing"),
            ("{team: billing}", r#"{"team":"billing","copies":[]}"#),
        ],
    );
}
