use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(gt = 0.5)]
    quantity: u32,
}

fn main() {
    let _ = Order::extract("");
}
