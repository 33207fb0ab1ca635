use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    address: std::time::Duration,
}

fn main() {
    let _ = Order::extract("");
}
