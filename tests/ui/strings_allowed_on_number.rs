use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(allowed_values = ["1", "2"])]
    quantity: u32,
}

fn main() {
    let _ = Order::extract("");
}
