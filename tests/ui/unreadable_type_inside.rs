use feather_core::StructuredOutput;

#[derive(StructuredOutput)]
struct Order {
    addresses: Option<Vec<std::net::IpAddr>>,
}

fn main() {
    let _ = Order::extract("");
}
