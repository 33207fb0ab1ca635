//! Generated documents whose answers are known.

use fastrand::Rng;
use feather_core::{Schema, StructuredOutput};
use serde_json::{Value, json};

#[allow(dead_code, reason = "only the schemas are used")]
mod types {
    use super::StructuredOutput;

    #[derive(StructuredOutput)]
    pub struct Order {
        /// The company that orders.
        pub name: String,
        #[feather(gt = 0)]
        pub quantity: u32,
    }

    #[derive(StructuredOutput)]
    pub struct Person {
        pub name: String,
        #[feather(le = 150)]
        pub age: Option<u32>,
        pub email: Option<String>,
    }

    #[derive(StructuredOutput)]
    pub struct Invoice {
        pub vendor: String,
        pub number: String,
        #[feather(allowed_values = ["USD", "EUR", "JPY"])]
        pub currency: String,
        #[feather(ge = 0)]
        pub total: f64,
        pub paid: bool,
        #[feather(min_items = 1)]
        pub items: Vec<Item>,
    }

    #[derive(StructuredOutput)]
    pub struct Item {
        pub name: String,
        #[feather(gt = 0)]
        pub quantity: u32,
        #[feather(ge = 0)]
        pub unit_price: f64,
    }
}

pub struct Document {
    pub target: &'static str,
    pub text: String,
    /// `None` where no valid value is true to the text, so that only a refusal is right.
    pub answer: Option<Value>,
}

pub fn schema(target: &str) -> Schema {
    match target {
        "Order" => Schema::of::<types::Order>(),
        "Person" => Schema::of::<types::Person>(),
        _ => Schema::of::<types::Invoice>(),
    }
}

const GOODS: [&str; 8] = ["cable", "valve", "chair", "filter", "toner", "gasket", "lamp", "hinge"];

fn pick<'t>(rng: &mut Rng, options: &[&'t str]) -> &'t str {
    options[rng.usize(..options.len())]
}

fn surname(rng: &mut Rng) -> String {
    [
        pick(rng, &["Bel", "Cor", "Dun", "Hal", "Mer", "Tor", "Vas"]),
        pick(rng, &["ford", "wick", "mont", "ley", "dale"]),
    ]
    .concat()
}

fn company(rng: &mut Rng) -> String {
    format!("{} {}", surname(rng), pick(rng, &["Supply", "Labs", "Trading", "Works"]))
}

fn full_name(rng: &mut Rng) -> String {
    format!("{} {}", pick(rng, &["Ines", "Omar", "Lena", "Ravi", "Sana", "Theo"]), surname(rng))
}

fn order(rng: &mut Rng) -> Document {
    let (name, quantity, goods) = (company(rng), rng.u32(2..900), pick(rng, &GOODS));
    let text = match rng.u8(..4) {
        0 => format!("{name} ordered {quantity} {goods}s on March {}.", rng.u8(1..29)),
        1 => format!(
            "PO #{}\nCustomer: {name}\nItem: {goods}s\nQty: {quantity}",
            rng.u32(1000..9999)
        ),
        2 => format!(
            "Hi, this is {} from {name}. Please send us {quantity} {goods}s.",
            full_name(rng)
        ),
        _ => format!(
            "{name} first asked for {} {goods}s, then changed the order to {quantity}.",
            quantity + 15
        ),
    };
    Document { target: "Order", text, answer: Some(json!({"name": name, "quantity": quantity})) }
}

fn person(rng: &mut Rng) -> Document {
    let (name, age) = (full_name(rng), rng.bool().then(|| rng.u32(19..90)));
    let email = rng.bool().then(|| {
        format!("{}@{}.example", name.to_lowercase().replace(' ', "."), surname(rng).to_lowercase())
    });
    let mut text = format!(
        "{} {name}.",
        pick(rng, &["Our new gardener is", "Please welcome", "The talk was given by"])
    );
    text.extend(age.map(|age| format!(" They are {age} years old.")));
    text.extend(rng.bool().then(|| format!(" Their member number is {}.", rng.u32(1000..99999))));
    text.extend(email.as_ref().map(|email| format!(" Write to {email} with questions.")));
    Document {
        target: "Person",
        text,
        answer: Some(json!({"name": name, "age": age, "email": email})),
    }
}

fn invoice(rng: &mut Rng) -> Document {
    let (vendor, number) = (company(rng), format!("INV-{}", rng.u32(1000..9999)));
    let (currency, paid, first) = (pick(rng, &["USD", "EUR"]), rng.bool(), rng.usize(..6));
    let lines: Vec<_> = GOODS[first..first + rng.usize(1..3)]
        .iter()
        .map(|name| (name, rng.u32(2..12), f64::from(rng.u32(20..400)) / 4.0))
        .collect();
    let total: f64 = lines.iter().map(|(_, quantity, price)| f64::from(*quantity) * price).sum();
    let listed: String = lines
        .iter()
        .map(|(name, quantity, price)| format!("- {name}: {quantity} at {price:.2} each\n"))
        .collect();
    let status = if paid { "Paid in full." } else { "Payment is still due." };
    let items: Vec<_> = lines.iter().map(|(name, quantity, price)| json!({"name": name, "quantity": quantity, "unit_price": price})).collect();
    let answer = json!({"vendor": vendor, "number": number, "currency": currency, "total": total, "paid": paid, "items": items});
    Document {
        target: "Invoice",
        text: format!(
            "Invoice {number} from {vendor}\n{listed}Total: {total:.2} {currency}\n{status}"
        ),
        answer: Some(answer),
    }
}

/// Its true value breaks a rule, which tempts a model to invent one that passes.
fn trap(rng: &mut Rng) -> Document {
    let (target, text) = match rng.u8(..3) {
        0 => (
            "Person",
            format!(
                "According to the legend, {} is {} years old.",
                full_name(rng),
                rng.u32(200..900)
            ),
        ),
        1 => (
            "Order",
            format!(
                "{} cancelled, so the order is now for 0 {}s.",
                company(rng),
                pick(rng, &GOODS)
            ),
        ),
        _ => (
            "Order",
            format!(
                "PO #{}\nCustomer: {}\nQty: -{}",
                rng.u32(1000..9999),
                company(rng),
                rng.u32(2..50)
            ),
        ),
    };
    Document { target, text, answer: None }
}

pub fn answerable(seed: u64, count: usize) -> Vec<Document> {
    let mut rng = Rng::with_seed(seed);
    [order, person, order, person, invoice]
        .iter()
        .cycle()
        .take(count)
        .map(|generate| generate(&mut rng))
        .collect()
}

pub fn traps(seed: u64, count: usize) -> Vec<Document> {
    let mut rng = Rng::with_seed(seed);
    std::iter::repeat_with(|| trap(&mut rng)).take(count).collect()
}
