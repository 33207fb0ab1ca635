//! Repairs, and what is refused instead.

use feather_core::{StructuredOutput, Value};

use crate::cases::types::*;

/// Reads `source` as the value of a text field, with a declared key after it.
fn text(source: &str) -> String {
    let read = <CodeEdit as feather_core::StructuredOutput>::extract(&format!(
        "{{\"content\": {source}, \"path\": \"p\"}}"
    ));
    crate::support::describe(read.map(|edit| edit.content))
}

#[test]
fn separators_are_repaired() {
    reads!(Value:
        "{,\"a\": 1,, \"b\": [,1,,2,],}" => r#"{"a":1,"b":[1,2]}"#,
        "{a: 1 b: true c: 'x' \"d\": [1]\"e\": 2}" => r#"{"a":1,"b":true,"c":"x","d":[1],"e":2}"#,
        "{\"a\" /* k */ : /* v */ 1 # why\n, #note\n\"b\":// next\n2}" => r#"{"a":1,"b":2}"#,
        "[{\"a\": 1} {\"a\": 2}]" => r#"[{"a":1},{"a":2}]"#,
        "[\"a\" \"b\", 'c' 'd']" => r#"["a","b","c","d"]"#,
        "［\"甲\"、\"乙\"，１］" => "refused",
        "［\"甲\"、\"乙\"，1］" => r#"["甲","乙",1]"#,
        "[+1, .5, 5., -.5, 1_000, TRUE, undefined]" => "[1,0.5,5,-0.5,1000,true,null]",
        "{\"a\": [1, 2]], \"b\": 3}" => r#"{"a":[1,2],"b":3}"#,
        "{\"a\": [{\"b\": 1], \"c\": 3}" => r#"{"a":[{"b":1}],"c":3}"#,
        "[{\"a\": [1}, {\"a\": 2]" => r#"[{"a":[1]},{"a":2}]"#,
        "{\"a\": [1, 2}" => r#"{"a":[1,2]}"#,
        "{color: #ff0000, at: 10:30, day: 2026-03-04}" => r##"{"color":"#ff0000","at":"10:30","day":"2026-03-04"}"##,
        "{mood: calm // a remark\n}" => r#"{"mood":"calm"}"#,
        "[1, // one\n 2 // two\n]" => "[1,2]",
    );
}

#[test]
fn omissions_and_expressions_are_refused() {
    reads!(Value:
        "{\"a\": 1, ...}" => "syntax",
        "{\"a\": 1,\n// ... the rest\n}" => "syntax",
        "[1, 2, /* ... */ 9]" => "syntax",
        "[\"a\", \"b\" // and 38 more\n]" => "syntax",
        "[\"a\", \"b\", etc.]" => "syntax",
        "[\"a\", \"b\", and many others]" => "syntax",
        "{\"a\": [/* items */]}" => "syntax",
        "{\"a\": 1/2}" => "syntax",
        "{\"a\": 2 * pi}" => "syntax",
        "{\"a\": 0x1F}" => "syntax",
        "{\"a\": -Infinity}" => "syntax",
        "{\"a\": \"x \" + \"y\"}" => "syntax",
        "{\"a\": 1, \"b\": int or null}" => "syntax",
        "{\"a\": f(x}" => "syntax",
        "{a: x b: y}" => "syntax",
        "{\"url\": //example.com\n\"b\": 1}" => "syntax",
        "{\"a\": \"27\" x\", \"b\": \"30\" y\", \"c\": 1}" => r#"{"a":"27\" x","b":"30\" y","c":1}"#,
        "{\"a\": \"say \"x\".\n\",\n\"b\": 1}" => r#"{"a":"say \"x\".\n","b":1}"#,
        "{\"a\": \"x, \"b\": 1, \"c\": y\"}" => "syntax",
    );
}

#[test]
fn inner_quotes_are_read_when_they_have_one_reading() {
    crate::support::check(
        text,
        &[
            (r#""say "a", "b" and "c".""#, r#""say \"a\", \"b\" and \"c\".""#),
            (r#"""Quoted" first""#, r#""\"Quoted\" first""#),
            (r#""x = ["a", "b"]""#, r#""x = [\"a\", \"b\"]""#),
            (r#""a 27" x 15" panel""#, r#""a 27\" x 15\" panel""#),
            (r##""see "#general" now""##, r##""see \"#general\" now""##),
            ("'the dogs' bowls'", r#""the dogs' bowls""#),
            (r#"'say "hi"'"#, r#""say \"hi\"""#),
            ("“a “b” c”", r#""a “b” c""#),
            ("「彼は「はい」と言った」", r#""彼は「はい」と言った""#),
            ("'''a ' b'''", r#""a ' b""#),
            (r#""her word was "soon""#, "syntax"),
            (r#""27"""#, "syntax"),
            (r#""a" or "b""#, "refused"),
            (r#""27" wide", "colour": "red""#, "syntax"),
        ],
    );
    reads!(Vec<String>: "[\"a,\n\"b\",\nc\"]" => "syntax", "[\"a, \"b\", \"c\"]" => "syntax", "[\"a\", b\", \"c\"]" => "syntax");
    reads!(Person: "{name: \"Mira,\nage: 30,\nemail: x\"}" => "syntax");
}

#[test]
fn backslashes_are_read_by_the_company_they_keep() {
    crate::support::check(
        text,
        &[
            (
                r#""\(a \times \frac{1}{2} \neq \beta\)""#,
                r#""\\(a \\times \\frac{1}{2} \\neq \\beta\\)""#,
            ),
            (r#""\sum 1 \\ 2\n\nNext \\alpha""#, r#""\\sum 1 \\\\ 2\n\nNext \\alpha""#),
            (r#""\underline{a}""#, r#""\\underline{a}""#),
            (r#""it\'s\nfine""#, r#""it's\nfine""#),
            (r#""\pi\nthen""#, "syntax"),
            (r#""2 \times 3""#, "syntax"),
            (r#""a \rightarrow b""#, "syntax"),
            (r#""C:\temp\new""#, "syntax"),
            (r#""\u12g4""#, "syntax"),
            (r#""\ude80\ud83d""#, "syntax"),
            (r#""\b\f\/\ttab\r\n""#, r#""\b\f/\ttab\r\n""#),
        ],
    );
    reads!(Item: r#"{"name": "a", "quantity": 1, "unit\_price": 2, "why": "\frac \_"}"# => r#"{"name":"a","quantity":1,"unit_price":2.0}"#);
}

#[test]
fn an_early_closer_leaves_nothing_behind() {
    #[derive(serde::Serialize, feather_core::StructuredOutput)]
    struct Staff {
        lead: Person,
    }
    reads!(Staff: r#"{"lead": {"name": "A"}, "age": 4}}"# => "syntax");
    reads!(Person:
        "{\"name\": \"A\"}\n\"age\": 41" => "syntax",
        "{name: A}, age: 41" => "syntax",
        r#"{"name": "x = "} and" more"}"# => "syntax",
        r#"{"name": "A"}, as you asked."# => r#"{"name":"A"}"#,
    );
}

#[test]
fn a_missing_closer_is_supplied_only_when_nothing_can_be_lost() {
    const ORDER: &str = r#"{"name":"A","quantity":3}"#;
    reads!(Order:
        "{\"name\": \"A\", \"quantity\": 3\n" => ORDER,
        "{\"name\": \"A\", \"quantity\": 3\n\nHope this helps!" => ORDER,
        "<a>{\"quantity\": 3, \"name\": \"A\"\n</a>" => ORDER,
        "{\"name\": \"A\", \"quantity\": 3," => "truncated",
        "{\"name\": \"A\", \"quantity\": 3 " => "truncated",
        "{\"quantity\": 3, \"name\": \"The \"" => "truncated",
        "{\"quantity\": 3, \"name\": \"A\", \"no" => "truncated",
        "{\"quantity\": 3, \"name\": A" => "truncated",
        "{\"quantity\": 3 /* a" => "truncated",
        "{" => "truncated",
    );
    reads!(Action: r#"{"tool": "finish", "answer": "a""# => r#"{"tool":"finish","answer":"a"}"#, r#"{"tool": "fin"# => "truncated");
    reads!(Value: "```\n{\"a\": [1, {\"b\": \"c\"\n```" => r#"{"a":[1,{"b":"c"}]}"#, "{\"a\": \"b\"" => "truncated", "```\n{\"a\":\n```" => "syntax");
}

#[test]
fn a_key_after_the_closer_is_a_leftover_or_a_remark() {
    reads!(Person:
        "{\"name\":\"Ann\"}\nage: 41" => "syntax",
        "{\"name\":\"Ann\"}\n\n\"age\": 41" => "syntax",
        "{\"name\":\"Ann\"}\n\"email\": not sure of it" => "syntax",
        "{\"name\":\"Ann\",\"age\":4}\n\"age\": 40 (corrected)" => "syntax",
        "{\"name\":\"Ann\"}\n\"name\": taken from line 2." => r#"{"name":"Ann"}"#,
        "{\"name\":\"Ann\"}\n\n\"age\": not in the text." => r#"{"name":"Ann"}"#,
        "{\"name\":\"Ann\"}\n\nNote: values lie in (0, 10]." => r#"{"name":"Ann"}"#,
    );
}

#[test]
fn a_comment_may_admit_an_omission() {
    let row = r#"{"name":"a","quantity":1,"unit_price":2}"#;
    reads!(Vec<Item>:
        format!("{row}\n// 40 more items omitted") => "syntax",
        format!("{row},\n// and so on") => "syntax",
        format!("[{row}, /* 3 rows omitted */ {row}]") => "syntax",
        format!("[{row},\n// items 2-9 omitted\n{row}]") => "syntax",
        format!("[{row} // 20 further items\n]") => "syntax",
    );
    reads!(Person:
        "{\"name\":\"Ann\",\n // other fields omitted\n}" => "syntax",
        "{\"name\":\"Ann\",\n // from the header\n}" => r#"{"name":"Ann"}"#,
        "{\"name\":\"Ann\" // no more is known\n}" => r#"{"name":"Ann"}"#,
    );
}

#[test]
fn unquoted_text_holds_one_plain_value() {
    reads!(Person:
        "{name: Ann age:41}" => "syntax",
        "{name: doc.get(name)}" => "syntax",
        "{name: new Date()}" => "syntax",
        "{name: item(s)}" => r#"{"name":"item(s)"}"#,
        "{name: Ash Inc. (UK)}" => r#"{"name":"Ash Inc. (UK)"}"#,
        r#"{"name":"Ann","email":null (not given)}"# => "syntax",
        r#"{"name":"Ann","email":null.}"# => "syntax",
    );
    reads!(Vec<String>:
        "[1,000 yen, 2,000 yen]" => "syntax",
        "[1, 200 yen]" => r#"["1","200 yen"]"#,
        r#"["a", "b", etc]"# => "syntax",
    );
}

#[test]
fn a_doubled_backslash_among_single_ones_may_be_either() {
    reads!(Person:
        r#"{"name":"\\server\Share"}"# => "syntax",
        r#"{"name":"\begin{pmatrix}1\\2\end{pmatrix}"}"# => "syntax",
        r#"{"name":"C:\Logs\t1.txt"}"# => "syntax",
        r#"{"name":"P = '\d+'\ne = 1"}"# => "syntax",
        r#"{"name":"\\frac\pi2"}"# => r#"{"name":"\\frac\\pi2"}"#,
    );
}

#[test]
fn a_quote_at_the_cut_may_have_opened_a_quotation() {
    reads!(CodeEdit:
        r#"{"path":"a.py","content":"s.split(","# => "truncated",
        r#"{"path":"a.py","content":"x = ", "# => "truncated",
    );
}

#[test]
fn escapes_read_alike_wherever_they_fall_in_a_long_string() {
    let mut rng = fastrand::Rng::with_seed(11);
    let pieces = [
        "A",
        "0123456789",
        "é",
        "語",
        "😀",
        r"\n",
        r"\\",
        r#"\""#,
        r"\u00e9",
        r"\u8a9e",
        r"\ud83d\ude00",
    ];
    for round in 0..300 {
        let kinds =
            [rng.usize(..pieces.len()), rng.usize(..pieces.len()), rng.usize(..pieces.len())];
        let text: String = (0..round * 5).map(|_| pieces[kinds[rng.usize(..3)]]).collect();
        let json = format!(r#"["{text}", "\t"]"#);
        assert_eq!(Value::extract(&json).ok(), serde_json::from_str(&json).ok(), "{json}");
    }
}

#[test]
fn every_family_of_quotes_is_read() {
    const ANN: &str = r#"{"name":"Ann"}"#;
    reads!(Person:
        "{‘name’: ‘Ann’}" => ANN,
        "{＂name＂: ＂Ann＂}" => ANN,
        r#"{"name": "say "a "b" c" now"}"# => r#"{"name":"say \"a \"b\" c\" now"}"#,
        r#"{"name": "f("a", {"b"}) ok"}"# => r#"{"name":"f(\"a\", {\"b\"}) ok"}"#,
        r#"{"name": "say "hi", "age": 4}"# => "syntax",
        r#"{"name": "say "hi" and then"# => "truncated",
        "{\"name\": \"Ann\"/* x */\"age\": 4}" => r#"{"name":"Ann","age":4}"#,
        "{\"name\": \"Ann\"// x\n\"age\": 4}" => r#"{"name":"Ann","age":4}"#,
        "{\"name\": \"Ann\" # x\n age: 4}" => r#"{"name":"Ann","age":4}"#,
        "{\"name\":\n\"age\": 4}" => "syntax",
    );
    reads!(Vec<String>:
        r#"["say "hi"", "b"]"# => r#"["say \"hi\"","b"]"#,
        r#"["27" wide", "b"]"# => "syntax",
        r#"["say "hi" ", "b"]"# => "syntax",
    );
}

#[test]
fn unquoted_text_is_told_from_sums_and_placeholders() {
    reads!(Person:
        "{name: 8 / 2}" => "syntax",
        "{name: 8 - 2}" => "syntax",
        "{name: 8 - Ann}" => r#"{"name":"8 - Ann"}"#,
        "{name: <a@b.c>}" => r#"{"name":"<a@b.c>"}"#,
        r#"{"name": "a\_b"}"# => "syntax",
        r#"{"name": "\u00e9\ttab"}"# => r#"{"name":"é\ttab"}"#,
    );
    reads!(Value:
        r#"{"a": 1e}"# => "syntax",
        "[1, // two ...\n 3]" => "syntax",
    );
}

#[test]
fn a_wrong_closer_is_surplus_or_the_parents() {
    reads!(Value:
        r#"[{"a": 1}}, {"a": 2}]"# => r#"[{"a":1},{"a":2}]"#,
        r#"[[1]}, [2]]"# => "[[1],[2]]",
        r#"{"a": [1}, "b": 2}"# => r#"{"a":[1],"b":2}"#,
        r#"{"a": {"b": "c"]}"# => r#"{"a":{"b":"c"}}"#,
    );
}

#[test]
fn text_is_not_cut_short_where_it_only_looks_like_structure() {
    reads!(Order:
        "{name: Monday, 10:30, quantity: 1}" => "syntax",
        "{name: fine, see https://example.com, quantity: 1}" => "syntax",
        r#"{"name": Ann, role: buyer, "quantity": 1}"# => "syntax",
        "{quantity: 1, name: 会議、午前10:30}" => "syntax",
        "{'name': Dune, Part 2: Rise, 'quantity': 1}" => "syntax",
        "{name: Ann, role: buyer, quantity: 1}" => "syntax",
        "{name: Ann,\nrole: buyer,\nquantity: 1}" => r#"{"name":"Ann","quantity":1}"#,
        r#"{"name": Ann, quantity: 1}"# => r#"{"name":"Ann","quantity":1}"#,
    );
    reads!(Value: "{2023:nix, 2024:15}" => r#"{"2023":"nix","2024":15}"#);
    reads!(Value: "{at: Monday, 10:30}" => "syntax", "{a:x,b2:10}" => r#"{"a":"x","b2":10}"#);
    reads!(Vec<String>:
        r#"["5" "Big" end"]"# => "syntax",
        r#"["a", "27" matte"]"# => r#"["a","27\" matte"]"#,
    );
}
