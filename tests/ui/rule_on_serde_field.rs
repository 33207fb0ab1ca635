use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(serde, min_length = 1)]
    name: String,
}

fn main() {
    let _ = Order::extract("");
}
