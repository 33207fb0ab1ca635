use std::collections::{BTreeMap, BTreeSet};

use feather_core::{Locale, PromptOptions, PromptStyle, StructuredOutput};

use crate::cases::types::*;

fn styled<T: StructuredOutput>(style: PromptStyle) -> String {
    T::dump_prompt_with(&PromptOptions::new().style(style))
}

#[test]
fn the_two_main_styles_are_exact() {
    let template = r#"Extract the following JSON.

{
  "name": string, // Company name. Use the formal company name. Example: "Acme Corp"
  "quantity": int // Quantity. Greater than 0.
}

Answer with the JSON only."#;
    let example = r#"Extract the following JSON.

{
  "name": "Acme Corp", // Company name. String. Use the formal company name. Required.
  "quantity": 1 // Quantity. Integer. Greater than 0. Required.
}"#;
    assert_eq!(Order::dump_prompt(), template);
    assert_eq!(styled::<Order>(PromptStyle::Example), example);
}

#[derive(StructuredOutput)]
#[allow(dead_code)]
pub struct Everything {
    /// Two lines
    /// of description...
    #[feather(min_items = 2, max_items = 3, min_length = 6)]
    tags: BTreeSet<String>,
    #[feather(pattern = r"^[A-Z]{2}-\d+$", min_length = 6, presence = "omittable")]
    code: Option<String>,
    #[feather(presence = "blankable", max_length = 2)]
    initials: String,
    #[serde(default)]
    #[feather(gt = -3, lt = 0)]
    offset: Option<i8>,
    #[feather(gt = 0, lt = 0.001)]
    scores: BTreeMap<String, f64>,
    position: (u8, Priority),
    priority: Priority,
    /// What to do next... if anything.
    steps: Vec<Action>,
    pet: Option<Pet>,
    tree: Node,
}

#[derive(StructuredOutput)]
pub enum Priority {
    /// Today.
    High,
    Low,
}

fn in_every_style<T: StructuredOutput>(locale: Locale) -> String {
    let styles = [PromptStyle::Template, PromptStyle::Example, PromptStyle::Fields];
    styles
        .map(|style| T::dump_prompt_with(&PromptOptions::new().style(style).locale(locale)))
        .join("\n\n====\n")
}

#[test]
fn snapshots() {
    insta::assert_snapshot!("everything", in_every_style::<Everything>(Locale::En));
    insta::assert_snapshot!("invoice_in_japanese", in_every_style::<Invoice>(Locale::Ja));
    insta::assert_snapshot!("json_schema", styled::<Order>(PromptStyle::JsonSchema));
    let roots = [
        Action::dump_prompt(),
        Node::dump_prompt(),
        Vec::<String>::dump_prompt(),
        Priority::dump_prompt(),
        Option::<f64>::dump_prompt(),
        DogAge::dump_prompt(),
        crate::formats::Booking::dump_prompt(),
        crate::serde_interop::Site::dump_prompt(),
    ];
    insta::assert_snapshot!("roots", roots.join("\n\n====\n"));
}

#[test]
fn samples_obey_their_rules() {
    fn check<T: StructuredOutput>() {
        for (style, locale) in [
            (PromptStyle::Example, Locale::En),
            (PromptStyle::Fields, Locale::En),
            (PromptStyle::Example, Locale::Ja),
        ] {
            let prompt = T::dump_prompt_with(&PromptOptions::new().style(style).locale(locale));
            // What is called an example is no answer.
            let prompt = prompt.replace("Example:\n", "\n");
            assert_eq!(T::extract(&prompt).err(), None, "{prompt}");
        }
    }
    check::<Everything>();
    check::<Invoice>();
    check::<Vec<Review>>();
    check::<Action>();
    check::<crate::formats::Booking>();
    check::<crate::serde_interop::Site>();
}

#[test]
fn a_type_used_twice_is_not_spelt_out_without_bound() {
    #[derive(StructuredOutput)]
    #[allow(dead_code)]
    struct Two<T> {
        left: T,
        right: T,
    }
    type Sixteen<T> = Two<Two<Two<Two<T>>>>;
    for style in
        [PromptStyle::Template, PromptStyle::Example, PromptStyle::Fields, PromptStyle::JsonSchema]
    {
        let prompt = styled::<Sixteen<Sixteen<Sixteen<bool>>>>(style);
        assert!(prompt.len() < 4000, "{prompt}");
    }
}
