//! A prompt, a messy reply that is read, and a bad one that is refused.

use feather_core::{Locale, StructuredOutput};

#[derive(Debug, StructuredOutput)]
#[feather(instruction = "Extract the invoice as JSON.")]
struct Invoice {
    /// Use the formal company name.
    vendor: String,
    #[feather(allowed_values = ["USD", "EUR", "JPY"])]
    currency: String,
    paid: bool,
    note: Option<String>,
    #[feather(min_items = 1)]
    items: Vec<Item>,
}

#[derive(Debug, StructuredOutput)]
struct Item {
    name: String,
    #[feather(gt = 0)]
    quantity: u32,
    #[feather(ge = 0)]
    unit_price: f64,
}

const MESSY: &str = r#"Sure! Here is the invoice:

```json
{
  vendor: 'Larkfield Joinery Ltd', // from the letterhead
  "Currency": "usd",
  "paid": False
  "items": [{"name": "Oak shelf, 32" wide", "quantity": "4", "unit_price": "$1,037.50"},],
}
```"#;

const BAD: &str = r#"{"vendor": "Larkfield", "currency": "dollars", "paid": false,
 "items": [{"name": "Oak shelf", "quantity": 2.5}]}"#;

fn main() -> Result<(), feather_core::Error> {
    println!("--- The prompt\n{}\n", Invoice::dump_prompt());

    let Invoice { vendor, currency, paid, note, items } = Invoice::extract(MESSY)?;
    println!(
        "--- A messy reply\n{MESSY}\n\n--- What it says\n{vendor}, paid: {paid}, note: {note:?}"
    );
    for Item { name, quantity, unit_price } in items {
        println!("{quantity} × {name} at {unit_price:.2} {currency}");
    }

    if let Err(error) = Invoice::extract(BAD) {
        println!("\n--- A bad reply\n{BAD}\n\n--- For you\n{error}\n");
        println!("--- For the model\n{}\n", error.retry_prompt());
        println!("--- For the model, in Japanese\n{}", error.retry_prompt_in(Locale::Ja));
    }
    Ok(())
}
