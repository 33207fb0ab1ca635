use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(presence = "blankable")]
    quantity: u32,
}

fn main() {
    let _ = Order::extract("");
}
