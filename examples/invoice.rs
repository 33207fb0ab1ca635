//! Dates, decimals, a check across fields, and a retry. Needs the features `jiff` and `rust_decimal`.

use feather_core::{Issue, Message, Retry, StructuredOutput};
use jiff::civil::Date;
use rust_decimal::Decimal;

#[derive(Debug, StructuredOutput)]
#[feather(validate = total_adds_up)]
struct Invoice {
    issued: Date,
    #[feather(min_items = 1)]
    items: Vec<Item>,
    #[feather(ge = 0)]
    total: Decimal,
}

#[derive(Debug, StructuredOutput)]
struct Item {
    name: String,
    #[feather(gt = 0)]
    quantity: u32,
    unit_price: Decimal,
}

fn total_adds_up(invoice: &Invoice) -> Vec<Issue> {
    // A reply can hold any number, so the arithmetic is checked.
    let add = |sum: Decimal, item: &Item| {
        sum.checked_add(item.unit_price.checked_mul(item.quantity.into())?)
    };
    if invoice.items.iter().try_fold(Decimal::ZERO, add) == Some(invoice.total) {
        return Vec::new();
    }
    // Naming the sum would invite the model to copy it, when it is an item that is wrong.
    vec![
        Issue::new("total", "does not match the items; check that none is missing")
            .actual(invoice.total.to_string()),
    ]
}

const DOCUMENT: &str =
    "Invoice of 4 March 2026\n4 oak shelves at $37.50\n8 brackets at $4.25\nTotal: $184.00";

const RECORDED: [&str; 2] = [
    r#"{"issued": "4 March 2026", "items": [{"name": "Oak shelf", "quantity": 4, "unit_price": 37.50}], "total": "$184.00"}"#,
    r#"{"issued": "2026-03-04", "items": [{"name": "Oak shelf", "quantity": 4, "unit_price": 37.50},
        {"name": "Bracket", "quantity": 8, "unit_price": 4.25}], "total": 184.00}"#,
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut replies = RECORDED.into_iter();
    let answered = Retry::<Invoice>::new().run(DOCUMENT, |messages: &[Message]| {
        println!(">>> {}\n", messages[messages.len() - 1].content);
        replies
            .next()
            .inspect(|reply| println!("<<< {reply}\n"))
            .ok_or(std::io::Error::other("no more replies"))
    })?;
    let invoice = &answered.value;
    let names: Vec<_> = invoice.items.iter().map(|item| &item.name).collect();
    println!(
        "After {} attempts: {names:?}, {} in all, issued {}",
        answered.attempts(),
        invoice.total,
        invoice.issued
    );
    Ok(())
}
