//! Answers in YAML, tags, tables, sections and calls.

use fastrand::Rng;
use feather_core::{Cause, ErrorKind, Options, StructuredOutput};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize, StructuredOutput)]
struct Part {
    name: String,
    count: i32,
    spare: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, StructuredOutput)]
struct Kit {
    title: String,
    sizes: Vec<u8>,
    parts: Vec<Part>,
}

fn text(rng: &mut Rng) -> String {
    const WORDS: [&str; 20] = [
        "no",
        "1.10",
        "00417",
        "true",
        "a < b",
        "R&D",
        "it's",
        "\"so\"",
        "a|b",
        "x: y",
        "#4",
        "[1]",
        "{k}",
        "é日本",
        "a,b",
        "C:\\Users",
        "$x$",
        "(aside)",
        "~/bin",
        "two\nlines",
    ];
    (0..rng.usize(1..4)).map(|_| WORDS[rng.usize(..WORDS.len())]).collect::<Vec<_>>().join(" ")
}

fn kit(rng: &mut Rng) -> Kit {
    let part = |rng: &mut Rng| Part {
        name: text(rng),
        count: rng.i32(-9..999),
        spare: rng.bool().then(|| rng.bool()),
    };
    Kit {
        title: text(rng),
        sizes: (0..rng.usize(..3)).map(|_| rng.u8(..)).collect(),
        parts: (0..rng.usize(1..4)).map(|_| part(rng)).collect(),
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

fn each(kit: &Kit, write: impl Fn(&Part, String) -> String) -> String {
    kit.parts
        .iter()
        .map(|part| write(part, part.spare.map_or_default(|spare| spare.to_string())))
        .collect()
}

fn in_each_notation(kit: &Kit) -> [String; 6] {
    let (title, sizes, parts) = (&kit.title, json(&kit.sizes), json(&kit.parts));
    let block = title.replace('\n', "\n  ");
    let rows = each(kit, |part, spare| {
        format!("  - name: {}\n    count: {}\n    spare: {spare}\n", json(&part.name), part.count)
    });
    let yaml = format!("title: |-\n  {block}\nsizes: {sizes}\nparts:\n{rows}");
    let items: String = kit.sizes.iter().map(|size| format!("<item>{size}</item>")).collect();
    let elements = each(kit, |part, spare| {
        format!(
            "<part><name><![CDATA[{}]]></name><count>{}</count><spare>{spare}</spare></part>\n",
            part.name, part.count
        )
    });
    let calls = each(kit, |part, _| {
        format!(
            "Part(name={}, count={}, spare={}), ",
            json(&part.name),
            part.count,
            part.spare.map_or("None", |spare| if spare { "True" } else { "False" })
        )
    });
    [
        format!("Here it is:\n```yaml\n{yaml}```\nAnything else?"),
        yaml,
        format!(
            "<kit>\n<title>{title}</title>\n<sizes>{items}</sizes>\n<parts>\n{elements}</parts>\n</kit>"
        ),
        format!(
            "[[ ## title ## ]]\n{title}\n\n[[ ## sizes ## ]]\n{sizes}\n\n[[ ## parts ## ]]\n{parts}\n\n[[ ## completed ## ]]"
        ),
        format!("Kit(title={}, sizes={sizes}, parts=[{calls}])", json(title)),
        format!(
            "<function=pack>\n<parameter=title>\n{title}\n</parameter>\n<parameter=sizes>\n{sizes}\n</parameter>\n<parameter=parts>\n{parts}\n</parameter>\n</function>"
        ),
    ]
}

#[test]
fn any_value_in_any_notation_reads_back_equal() {
    let mut rng = Rng::with_seed(20);
    for _ in 0..400 {
        let kit = kit(&mut rng);
        for reply in in_each_notation(&kit) {
            assert_eq!(Kit::extract(&reply).as_ref(), Ok(&kit), "{reply}");
        }
        let table = each(&kit, |part, spare| {
            format!(
                "| {} | {} | {spare} |\n",
                part.name.replace('|', "\\|").replace('\n', "<br>"),
                part.count
            )
        });
        let csv = each(&kit, |part, spare| {
            format!("\"{}\",{},{spare}\n", part.name.replace('"', "\"\""), part.count)
        });
        for reply in [
            format!("| Name | Count | Spare |\n|---|--:|---|\n{table}"),
            format!("```csv\nname,count,spare\n{csv}```"),
        ] {
            for reply in [format!("\u{feff}{}", reply.replace('\n', "\r\n")), reply] {
                assert_eq!(Vec::<Part>::extract(&reply).as_ref(), Ok(&kit.parts), "{reply}");
            }
        }
    }
}

#[test]
fn no_prefix_gives_another_value_at_the_token_limit() {
    let (mut rng, cut) = (Rng::with_seed(21), Options::new().hit_token_limit(true));
    for _ in 0..6 {
        let kit = kit(&mut rng);
        for reply in in_each_notation(&kit) {
            for (end, _) in reply.char_indices() {
                let read = Kit::extract_with(&reply[..end], &cut);
                assert!(read.ok().is_none_or(|found| found.value == kit), "{}", &reply[..end]);
            }
        }
    }
}

#[test]
fn the_usual_rules_hold() {
    let head = "| name | count |\n|---|---|\n| a | 1 |\n";
    for (reply, cause) in [
        (format!("{head}| b |"), Cause::UnreadableTable),
        (format!("{head}| b | 2"), Cause::CutOff),
        (format!("{head}| ... | ... |"), Cause::Omission),
        (format!("{head}\n| b | 2 |"), Cause::Leftover),
        (format!("{head}\n(12 more rows)"), Cause::Omission),
        (format!("{head}\nActually, a is 2."), Cause::Retracted),
        (format!("{head}\nOr:\n\n{}", head.replace('1', "2")), Cause::SeveralAnswers),
        (format!("{head}\n[{{\"name\": \"a\", \"count\": 2}}]"), Cause::SeveralAnswers),
        (format!("For example:\n\n{head}"), Cause::OnlyExample),
        ("```csv\nname,count\n\"a,1\nb,2\n```".into(), Cause::UnreadableCsv),
        ("```csv\nname,count\na,1".into(), Cause::CutOff),
        ("```yaml\n- name: a\n  count: 1\n# 3 more\n```".into(), Cause::Omission),
        ("```yaml\n- name: a\n  count: 1\n- ...\n```".into(), Cause::Omission),
        ("```yaml\n- name: Bug #42\n  count: 1\n```".into(), Cause::UnclearLines),
        ("<parts><part><name>a</name><count>1</count></part>".into(), Cause::CutOff),
        (
            "<parts><part><name>a</name><count>1</count></part><!-- more --></parts>".into(),
            Cause::Omission,
        ),
        (format!("{head}| Total | 1 |"), Cause::UnreadableTable),
        (format!("{head}\nContinued:\n\n| b | 2 |"), Cause::Leftover),
        (format!("{head}\n*(Showing first 1 of 50)*"), Cause::Omission),
        ("```csv\nname,count\na,1\n```\nContinued:\n```csv\nb,2\n```".into(), Cause::Leftover),
        ("<part><name>a</name><count>1</count></part>\n<par".into(), Cause::CutOff),
        ("[Part(name='a', count=n)]".into(), Cause::Expression),
    ] {
        assert_eq!(Vec::<Part>::extract(&reply).unwrap_err().cause(), Some(cause), "{reply}");
    }
}

#[test]
fn an_issue_points_at_its_own_line() {
    for reply in [
        "name: é\nspare: no\ncount: many",
        "```yaml\nname: é\ncount: many\n```",
        "<name>é</name>\n\n<count>many</count>",
        "| Field | Value |\n|---|---|\n| count | many |\n| name | é |",
        "Part(\n  name='é',\n  count='many')",
    ] {
        let error = Part::extract(reply).unwrap_err();
        assert_eq!(error.issues()[0].place().unwrap().line, 3, "{reply}");
    }
}

#[test]
fn a_declared_tag_is_a_field_and_no_reasoning() {
    #[derive(StructuredOutput)]
    struct Judged {
        reasoning: String,
        pass: bool,
    }
    let judged = Judged::extract(
        "<think><pass>no</pass></think>\n<reasoning>It adds up.</reasoning>\n<pass>yes</pass>",
    )
    .unwrap();
    assert_eq!((&*judged.reasoning, judged.pass), ("It adds up.", true));
}

#[test]
fn aliases_are_followed_but_cannot_blow_up() {
    let parts =
        Vec::<Part>::extract("```yaml\n- &a {name: a, count: 1}\n- <<: *a\n  count: 2\n```")
            .unwrap();
    assert_eq!((&*parts[1].name, parts[1].count), ("a", 2));
    let laughs: String = (1..40).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1)).collect();
    assert_eq!(
        Part::extract(&format!("```yaml\nname: &k0 a\n{laughs}```")).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn a_lead_in_a_wrapper_and_a_comment_are_passed_over() {
    for reply in [
        "Sure:\n\n- name: a\n  count: 1000\n\nHope that helps!",
        "parts:\n  - name: a\n    count: 1000\n    spare: N/A",
        "Answer: [Part(\n    name='a',  # first\n    count=1_000,\n)]",
    ] {
        assert_eq!(
            Vec::<Part>::extract(reply),
            Ok(vec![Part { name: "a".into(), count: 1000, spare: None }]),
            "{reply}"
        );
    }
    assert_eq!(
        Part::extract("<name>...</name><count>1</count>").unwrap_err().cause(),
        Some(Cause::Omission)
    );
}

#[test]
fn markup_never_stays_in_a_value() {
    let name = |reply| Part::extract(reply).map(|part| part.name).ok();
    assert_eq!(name("```\n[[ ## count ## ]]\n1\n[[ ## name ## ]]\na\n```").as_deref(), Some("a"));
    assert_eq!(
        name("<count>1</count><name>\n  if a:\n    b\n  c\n</name>").as_deref(),
        Some("if a:\n  b\nc")
    );
    assert_eq!(name("1. Here:\n   ```yaml\n   name: a\n   count: 1\n   ```").as_deref(), Some("a"));
    assert_eq!(name("[[ ## count ## ]]\n1\n[[ ## name ## ]]\na\n[[ ## compl"), None);
    assert_eq!(name("```yaml\ncount: 1\nname: \"cut off\n```"), None);
    assert_eq!(Vec::<u8>::extract("```csv\n10\n20\n```"), Ok(vec![10, 20]));
    assert!(Vec::<String>::extract("[[ ## tags ## ]]\n<item>a</item>").is_err());
}
