//! A prompt and a retry message in Japanese.

use feather_core::StructuredOutput;

#[derive(Debug, StructuredOutput)]
#[feather(locale = "ja", instruction = "注文書から次のJSONを抽出してください。")]
struct Order {
    /// 正式な社名を使う
    #[feather(source_label = "会社名", example = "青葉文具株式会社")]
    company: String,
    #[feather(source_label = "数量", gt = 0)]
    quantity: u32,
    #[feather(source_label = "納期")]
    due: Option<jiff::civil::Date>,
}

fn main() -> Result<(), feather_core::Error> {
    println!("{}\n", Order::dump_prompt());

    let order = Order::extract(
        "抽出しました。\n｛“会社名”：「北野金物店」，“数量”：“１，２００”，“納期”：“2026年3月4日”｝",
    )?;
    println!("{}、{}個、納期 {:?}\n", order.company, order.quantity, order.due);

    if let Err(error) =
        Order::extract(r#"{"company": "北野金物店", "quantity": "3万", "due": "来週"}"#)
    {
        println!("{}", error.retry_prompt());
    }
    Ok(())
}
