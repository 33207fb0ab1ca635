use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
#[serde(remote = "Other")]
struct Order {
    name: String,
}

fn main() {
    let _ = Order::extract("");
}
