use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    #[feather(gt = 0, lt = 9)]
    name: Option<String>,
}

fn main() {
    let _ = Order::extract("");
}
