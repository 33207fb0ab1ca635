use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(presence = "optional")]
    quantity: Option<u32>,
}

fn main() {
    let _ = Order::extract("");
}
