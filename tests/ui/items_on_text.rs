use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(min_items = 1)]
    name: String,
}

fn main() {
    let _ = Order::extract("");
}
