#[path = "../cases/awkward.rs"]
mod awkward;

use feather_core::{ErrorKind, Mode, Options, Schema, StructuredOutput, Value};

use crate::cases::types::Node;

#[test]
fn limits_can_be_set_and_are_exact() {
    let kind = |reply: &str, options: Options| {
        Value::extract_with(reply, &options).err().map(|error| error.kind())
    };
    assert_eq!(kind("[[1, 2]]", Options::new().max_bytes(8).max_depth(2)), None);
    assert_eq!(kind("[[1, 2]]", Options::new().max_bytes(7)), Some(ErrorKind::Limit));
    assert_eq!(kind("[[1, 2]]", Options::new().max_depth(1)), Some(ErrorKind::Limit));
    let error = Value::extract(&" ".repeat((64 << 20) + 1)).unwrap_err();
    assert!(error.to_string().contains("67108864"), "{error}");
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    fn read_every_way<T: StructuredOutput>(reply: &str) {
        for mode in [Mode::Repair, Mode::Salvage] {
            assert_eq!(T::extract_with(reply, &Options::new().mode(mode)).err(), None);
        }
        assert!(Schema::of::<T>().extract(&format!("{reply}\nAgain: {reply} ")).is_ok());
        assert!(feather_core::repair(reply).is_ok());
        let mut stream = T::stream();
        stream.push(reply);
        assert!(stream.preview().is_some());
    }
    let deepest = || {
        read_every_way::<Value>(&format!("{}1{}", "{a: ".repeat(128), ",}".repeat(128)));
        read_every_way::<Node>(&format!(
            "{}{}",
            "{children: [".repeat(64),
            "], Label: 1}".repeat(64)
        ));
        let tree = |leaf| format!("{}{leaf}{}", "{left: ".repeat(127), ", times: 1}".repeat(127));
        read_every_way::<awkward::Tree>(&tree("1"));
        assert!(Schema::of::<awkward::Tree>().extract(&tree("x")).is_err());
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(deepest).unwrap().join().unwrap();
    assert_eq!(
        Value::extract(&format!("{}1{}", "{a: ".repeat(129), "}".repeat(129))).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn awkward_replies_are_refused_or_read_whole() {
    let readable: Vec<_> = awkward::REPLIES
        .iter()
        .filter(|(_, parts)| {
            let reply = awkward::build(parts, 3000);
            awkward::READERS.iter().for_each(|(_, read)| read(&reply));
            awkward::Record::extract(&reply).is_ok()
        })
        .map(|(name, _)| *name)
        .collect();
    let wanted = [
        "closers",
        "quoted words",
        "backslashes",
        "comments",
        "spaces",
        "equal attempts",
        "repeated keys",
        "unquoted text",
        "key-value lines",
        "members outside",
        "colons",
        "sentences",
        "final answers",
        "prefills",
        "formulas",
        "tags in strings",
        "paragraphs",
        "blank lines",
        "yaml blocks",
        "elements",
        "open elements",
        "equal elements",
        "calls",
        "sections",
        "marked calls",
    ];
    assert_eq!(readable, wanted);
}

#[test]
fn an_enum_that_holds_itself_untagged_ends() {
    #[derive(serde::Serialize, StructuredOutput)]
    #[serde(untagged)]
    enum Loop {
        Again(Box<Loop>),
        Many(Vec<Loop>),
        Done(bool),
    }
    assert_eq!(Vec::<Loop>::extract("[\"x\"]").err().unwrap().kind(), ErrorKind::Invalid);
}

#[test]
fn deep_tagged_and_flattened_types_fit_a_small_stack() {
    #[derive(StructuredOutput)]
    #[serde(tag = "kind")]
    enum Chain {
        Link(Link),
    }
    #[derive(StructuredOutput)]
    struct Link {
        #[serde(flatten)]
        tail: Tail,
    }
    #[derive(StructuredOutput)]
    struct Tail {
        next: Option<Box<Chain>>,
    }
    let deepest = || {
        let reply = format!("{}null{}", "{kind: 'Link', next: ".repeat(128), "}".repeat(128));
        let (mut chain, mut links) = (Chain::extract(&reply).ok().map(Box::new), 0);
        while let Some(Chain::Link(link)) = chain.map(|chain| *chain) {
            (chain, links) = (link.tail.next, links + 1);
        }
        assert_eq!(links, 128);
        assert_eq!(Schema::of::<Chain>().extract(&reply).err(), None);
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(deepest).unwrap().join().unwrap();
}
