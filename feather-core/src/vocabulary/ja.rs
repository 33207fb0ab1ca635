type List = &'static [&'static str];

pub const EXAMPLE: List = &["例えば", "たとえば", "出力例", "回答例", "記入例", "一例", "例:", "例：", "例です",
    "例として", "例を", "サンプル", "テンプレート", "架空"];
pub const REFERS_BACK: List = &["この", "その", "ご指定の", "指定の", "いただいた"];
pub const INPUT: List = &["テキスト", "文", "に従", "に沿", "に基", "から"];
pub const FINAL: List = &["最終的な", "最終", "正しい"];
pub const CORRECTED: List = &["修正版", "訂正版", "修正後", "訂正後", "修正した", "訂正した"];
pub const WHOLE_ANSWER: List = &["回答", "答え", "結果", "出力", "版"];
pub const PART: List = &["行", "項目", "件"];
pub const RETRACTION: List = &["訂正", "修正", "実は", "すみません", "失礼しました", "いや、", "待って"];
pub const EXCLAIMED_RETRACTION: List = &[];
pub const CORRECTION: List = &["訂正", "修正"];
pub const FILLER: List = &["あ、", "あっ"];
pub const COPULA: List = &["は"];
pub const SENTENCE_END: List = &["です"];

pub const OMISSION: List = &["省略", "以下略", "以下同様"];
pub const MORE: List = &["続く", "残り", "ほか", "他"];
pub const COMPARISON: List = &["より"];
pub const ET_CETERA: List = &["など", "省略"];

pub const OFFER: List = &["お知らせ", "お申し付け", "必要であれば", "必要な場合"];
pub const APOLOGY: List = &["申し訳", "できません", "すみません"];
pub const REQUEST: List = &["ください", "下さい", "お願い", "いただけ"];
pub const NEGATION: List = &["ない", "ません"];
pub const CONDITION: List = &["なら", "れば", "場合", "もし", "たら"];
pub const DOUBT: List = &["かも", "または", "不明"];
pub const SPEAKER: List = &["承知", "了解", "かしこまり", "わかりました", "分かりました", "確認しました", "私"];

pub const THE_ANSWER: List = &["答え", "回答", "正解"];
pub const ANSWER: List = &["答え", "回答", "結果", "判定", "正解"];
pub const ANSWER_LABEL: List = &["合計", "総数", "点数", "得点", "スコア", "評価", "ラベル", "カテゴリー",
    "カテゴリ", "分類", "感情", "結論"];
#[cfg(feature = "notations")]
pub const SUMMARY: List = &["合計", "小計", "総計", "平均"];
pub const CLAIM: List = &["主張", "これ", "それ"];
pub const LABEL_MODIFIER: List = &["最終的な", "最終", "総合", "全体の", "この", "レビューの", "文の", "金額"];
pub const LABEL_END: List = &[];
pub const NOT_AN_ANSWER: List = &["エラー"];

pub const YES: List = &["はい"];
pub const NO: List = &["いいえ"];
pub const TRUE: List = &[];
pub const FALSE: List = &[];
pub const NULL: List = &[];
pub const NOT_GIVEN: List = &["不明", "なし", "未定", "記載なし", "該当なし"];
pub const NOTHING: List = &["なし", "無し", "特になし", "該当なし", "ありません"];
pub const KEY_FILLER: List = &[];

pub const REASONING: List = &["思考"];
pub const REASONING_HEADING: List = &["思考プロセス"];
/// Each with its power of ten.
pub const SCALES: &[(char, i64)] = &[('百', 2), ('千', 3), ('万', 4), ('萬', 4), ('億', 8), ('亿', 8), ('兆', 12)];
pub const HALVES_OF_DAY: List = &["午前", "午後"];
