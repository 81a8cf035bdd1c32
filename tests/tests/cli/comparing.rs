//! `compare`: each paragraph beside its counterpart.

use std::collections::HashSet;

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, list, text};
use kindred_tests::places::fixture;
use kindred_tests::texts::{BEES, BICYCLE, COMET, INVOICE, SOUP, paragraph, prose};
use serde_json::{Value, json};

fn compare(kindred: &Kindred, a: &[&str], b: &[&str]) -> Vec<Value> {
    kindred.write("a.txt", a.join("\n\n"));
    kindred.write("b.md", b.join("\n\n"));
    list(&kindred.json(&["compare", "documents/a.txt", "documents/b.md"])["pairs"]).to_vec()
}

fn marked(spans: &Value) -> Vec<&str> {
    list(spans).iter().filter(|span| span["word"] == true).map(|span| text(&span["text"]).trim()).collect()
}

#[test]
fn moved_reworded_added_and_removed_paragraphs_are_told_apart() {
    let reworded = "The unpaid invoice must be settled by transfer in two weeks.";
    let later = COMET.replace("Jupiter", "Saturn");
    let pairs = compare(&Kindred::with_minilm(), &[BEES, INVOICE, SOUP, COMET], &[&later, BEES, reworded, BICYCLE]);
    let told: Vec<Value> = pairs.iter().map(|pair| json!([pair["change"], pair["a"], pair["b"]])).collect();
    assert_eq!(told.len(), 5, "{told:#?}");
    for expected in [
        json!(["edited", COMET, later]),
        json!(["same", BEES, BEES]),
        json!(["edited", INVOICE, reworded]),
        json!(["removed", SOUP, null]),
        json!(["added", null, BICYCLE]),
    ] {
        assert!(told.contains(&expected), "{expected} is not in {told:#?}");
    }
    assert_eq!([marked(&pairs[0]["a_spans"]), marked(&pairs[0]["b_spans"])], [["Jupiter"], ["Saturn"]]);
    assert_eq!(pairs[0]["moved"], true);
}

#[test]
fn the_smallest_change_of_substance_never_passes_as_the_same() {
    let changes = [
        ("The fee is 1,500 euros.", "The fee is 1,600 euros."),
        ("The rate is 1.50 percent.", "The rate is 15.0 percent."),
        ("The price is $40.", "The price is €40."),
        ("The balance is 300.", "The balance is -300."),
        ("It holds where x < 5.", "It holds where x > 5."),
        ("The dose is 5 mg.", "The dose is 5 Mg."),
        ("The area is 10² metres.", "The area is 102 metres."),
        ("The seller is liable.", "The seller is not liable."),
        ("Ames pays Bell.", "Bell pays Ames."),
    ];
    let [a, b] = [0, 1].map(|side| -> Vec<String> {
        changes.iter().zip(0..).map(|(&(a, b), seed)| format!("{} {}", paragraph(seed), [a, b][side])).collect()
    });
    let [a, b] = [&a, &b].map(|paragraphs| Vec::from_iter(paragraphs.iter().map(String::as_str)));
    let pairs = compare(&Kindred::with_minilm(), &a, &b);
    assert_eq!(pairs.len(), changes.len());
    for (pair, change) in pairs.iter().zip(changes) {
        assert_eq!(pair["change"], "edited", "{change:?}");
        assert!(!marked(&pair["b_spans"]).is_empty(), "{change:?}");
    }
}

#[test]
fn a_pdf_and_its_retyped_text_differ_only_where_the_words_do() {
    let kindred = Kindred::with_minilm();
    kindred.write("lease.pdf", fixture("lease.pdf"));
    kindred.add();
    let read = kindred.json(&["read", "documents/lease.pdf"]);
    let body = list(&read["parts"]).iter().map(|part| text(&part["text"]));
    // Without the page numbers, and with the running header once.
    let mut seen = HashSet::new();
    let body: Vec<&str> = body.filter(|part| part.len() > 1 && seen.insert(*part)).collect();
    kindred.write(kindred.path("retyped.txt"), body.join("\n\n").replace('’', "'").replace("sixty", "ninety"));

    let comparison = kindred.json(&["compare", "documents/lease.pdf", "retyped.txt"]);
    let changed: Vec<&Value> = list(&comparison["pairs"]).iter().filter(|pair| pair["change"] != "same").collect();
    assert_eq!(changed.len(), 1, "{changed:#?}");
    assert_eq!((marked(&changed[0]["b_spans"]), &changed[0]["a_page"]), (vec!["ninety"], &json!(2)));
}

#[test]
fn with_no_model_documents_are_compared_by_their_words() {
    let kindred = Kindred::without_model();
    kindred.write("a.txt", prose(0..300));
    kindred.write("b.txt", format!("{} Twice.\n\n{}", prose(0..100), prose(101..300)));
    assert_holds(
        &kindred.run(&["compare", "documents/a.txt", "documents/b.txt"]).stdout,
        "298 the same, 1 edited, 0 added, 1 removed",
    );
}

#[test]
fn a_comparison_is_exported_with_its_text_as_text() {
    let kindred = Kindred::with_tiny_model();
    let terms = |rent: u32| format!("The rent for <script>R&D</script> is {rent} euros a month.");
    // Windows allows no angle bracket in a name.
    let markup = if cfg!(windows) { "&copy;" } else { "<b>" };
    let draft = kindred.write(format!("{markup}.txt"), [BEES, &terms(900), SOUP].join("\n\n"));
    let signed = kindred.write("b.txt", [BEES, &terms(950)].join("\n\n"));
    let export = |to| ["compare", draft.to_str().unwrap(), "documents/b.txt", "--export", to];

    assert_eq!(list(&kindred.json(&export("out.HTML"))["pairs"]).len(), 3);
    let page = std::fs::read_to_string(kindred.path("out.HTML")).unwrap();
    assert_holds(&page, "&lt;script&gt;R&amp;D&lt;/script&gt; is <del>900</del><ins>950</ins> euros");
    assert_holds(&page, &format!("<del>{SOUP}</del>"));
    assert!(!page.contains(markup), "{page}");

    // Kindred reads a Word file with its changes accepted.
    kindred.run(&export("out.docx"));
    let pairs = kindred.json(&["compare", "out.docx", signed.to_str().unwrap()]);
    let changes: Vec<&str> = list(&pairs["pairs"]).iter().map(|pair| text(&pair["change"])).collect();
    assert_eq!(changes, ["same", "same"], "{pairs}");

    kindred.write(kindred.path("thesis.html"), "Chapter one");
    assert_holds(&kindred.fails(&export("thesis.html"), "io"), "--force");
    assert_eq!(std::fs::read_to_string(kindred.path("thesis.html")).unwrap(), "Chapter one");
    kindred.run(&[&export("thesis.html")[..], &["--force"]].concat());
    assert_eq!(std::fs::read_to_string(kindred.path("thesis.html")).unwrap(), page);

    kindred.fails(&export("out.pdf"), "usage");
    let before = std::fs::read(kindred.path("out.docx")).unwrap();
    kindred.fails(&["compare", "out.docx", "documents/b.txt", "--export", "./out.docx", "--force"], "usage");
    assert_eq!(std::fs::read(kindred.path("out.docx")).unwrap(), before);
}

#[test]
fn a_side_that_is_damaged_is_named_in_the_library_or_not() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("whole.xml", format!("<a><p>{BEES}</p><p>{SOUP}</p></a>"));
    kindred.write("cut.xml", format!("<a><p>{BEES}</p><p>"));
    let notice = |a: &str, b: &str| {
        kindred.json(&["compare", &format!("documents/{a}"), &format!("documents/{b}")])["notice"].clone()
    };
    assert_holds(text(&notice("whole.xml", "cut.xml")), "second document, cut.xml, was read only in part");
    kindred.add();
    assert_holds(text(&notice("cut.xml", "whole.xml")), "the rest shows as added. The file is damaged");
    assert_eq!(notice("whole.xml", "whole.xml"), json!(null));
}
