use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order<'a> {
    name: &'a str,
}

fn main() {
    let _ = Order::extract("");
}
