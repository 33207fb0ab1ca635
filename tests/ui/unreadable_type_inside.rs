use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    addresses: Option<Vec<std::time::Duration>>,
}

fn main() {
    let _ = Order::extract("");
}
