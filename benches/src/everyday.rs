//! Types and prose as applications have them, which the reader was not designed on.

use std::collections::BTreeMap;

use feather_core::StructuredOutput;
use garde::Validate;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::types::targets;
use crate::workloads::{Target, Visitor, compact, pretty};

targets! {
    #[serde(rename_all = "snake_case")]
    pub enum Priority { Low, Normal, Urgent }

    pub struct Ticket {
        #[feather(max_length = 80)] #[garde(length(chars, min = 1, max = 80))]
        pub subject: String,
        pub priority: Priority,
        pub needs_human: bool,
        #[feather(ge = 0, le = 1)] #[garde(range(min = 0.0, max = 1.0))]
        pub confidence: f32,
    }

    pub struct Grade {
        #[garde(length(min = 1))]
        pub reasoning: String,
        #[feather(ge = 1, le = 10)] #[garde(range(min = 1, max = 10))]
        pub mark: u8,
    }

    #[serde(rename_all = "camelCase")]
    pub struct Minutes {
        #[garde(length(min = 1))]
        pub meeting_title: String,
        pub attendees: Vec<String>,
        #[garde(dive)]
        pub action_items: Vec<Task>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct Task {
        #[garde(length(min = 1))]
        pub what: String,
        pub owner: Option<String>,
        #[feather(le = 365)] #[garde(range(max = 365))]
        pub due_in_days: u16,
    }

    pub struct Mentions {
        #[garde(dive)]
        pub entities: Vec<Mention>,
    }

    pub struct Mention {
        #[garde(length(min = 1))]
        pub text: String,
        pub start: usize, pub end: usize,
    }

    pub struct Product {
        #[garde(length(min = 1))]
        pub sku: String,
        #[feather(gt = 0)] #[garde(range(min = 0.01))]
        pub price: f64,
        pub in_stock: bool,
        pub size: Size,
        pub specs: BTreeMap<String, String>,
    }

    pub struct Size { pub width: f64, pub height: f64, pub depth: f64 }
}

/// Its keys come in their declared order, as a model that follows the prompt writes them.
fn typed<T: Target>(value: serde_json::Value) -> T {
    serde_json::from_value(value).expect("a value of the type")
}

pub fn visit(visitor: &mut impl Visitor) {
    let ticket = |subject: &str| {
        typed::<Ticket>(
            json!({"subject": subject, "priority": "urgent", "needs_human": true, "confidence": 0.87}),
        )
    };
    visitor.visit::<Ticket>("ticket", &pretty(&ticket("Charged twice for one order")));
    visitor
        .visit::<Ticket>("ticket in Japanese", &compact(&ticket("注文が二重に請求されています")));
    let reasoning = "The answer names the \"right\" cause, and its working is sound.\nIt leaves out the units, though. ".repeat(4);
    visitor.visit::<Grade>("grade with reasons", &pretty(&Grade { reasoning, mark: 8 }));
    let task = |days: u16| json!({"what": "Send the revised floor plan to the landlord", "owner": days.is_multiple_of(2).then_some("Imre"), "dueInDays": days});
    let minutes = json!({"meetingTitle": "Office move, week 3", "attendees": ["Imre Toth", "Sana Malik", "Joy Oduya"], "actionItems": Vec::from_iter((3..9).map(task))});
    visitor.visit::<Minutes>("minutes", &pretty(&typed::<Minutes>(minutes)));
    let mention = |index: usize| Mention {
        text: ["Oban", "Harrow Marine", "Odile Varga"][index % 3].into(),
        start: index * 41,
        end: index * 41 + 9,
    };
    visitor.visit::<Mentions>(
        "200 mentions",
        &pretty(&Mentions { entities: (0..200).map(mention).collect() }),
    );
    let specs = json!({"colour": "graphite", "material": "beech", "warranty": "5 years"});
    let product = json!({"sku": "DK-4410", "price": 329.99, "in_stock": true, "size": {"width": 120.5, "height": 74.0, "depth": 60.25}, "specs": specs});
    visitor.visit::<Product>("product", &pretty(&typed::<Product>(product)));
}

/// What chat models write before a fence and after it.
pub const MARKDOWN: [(&str, &str, &str); 4] = [
    (
        "a citation",
        "## Result\n\nI read the source [1] and kept `rows` where n < 50.",
        "**Note:** all values are from page 2.",
    ),
    (
        "bullets",
        "### Extracted data\n\nHere’s what I found — as **JSON**:",
        "**How I read it:**\n- Dates are as written (no time zone).\n- Nothing was guessed.",
    ),
    (
        "a link",
        "Sure! Following [the guide](https://example.com/guide), this is the output:",
        "Hope that helps!",
    ),
    ("Japanese", "## 抽出結果\n\n以下のとおりです。", "ご確認をお願いいたします。"),
];
