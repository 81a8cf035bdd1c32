//! A document is found by who wrote it and when, with no operator.

use kindred_tests::Kindred;
use kindred_tests::answers::list;
use kindred_tests::texts::{BEES, SOUP};

#[test]
fn authors_years_aliases_and_corrections_find_their_document() {
    let kindred = Kindred::with_minilm();
    let note = |front: &str, text: &str| format!("---\n{front}\n---\n\n{text}\n");
    kindred.write("early.md", note("authors: [Xin Lu, Mei Kan]\ndate: 2019-03-04\naliases: [Ebb almanac]", BEES));
    kindred.write("late.md", note("authors: [Xin Lu, Mei Kan]\ndate: 2023-10-01", SOUP));
    kindred.write("cites.md", "Lu and Kan 2023 disagree with Lu and Kan 2019, and Lu and Kan have not said why.");
    kindred.write("plain.txt", "The ferry leaves at noon.");
    kindred.add();
    for (query, wanted) in [("Lu and Kan 2023", "late.md"), ("lu et al. 2019", "early.md"), ("ebb almanac", "early.md")]
    {
        assert_eq!(kindred.found(query, &[])[0], wanted, "{query}");
    }
    assert!(list(&kindred.search("Okonkwo", &["--mode", "words"])["results"]).is_empty());
    kindred.run(&["correct", "documents/plain.txt", "--author", "Ada Okonkwo"]);
    assert_eq!(kindred.matching("Okonkwo"), ["plain.txt"]);
}
