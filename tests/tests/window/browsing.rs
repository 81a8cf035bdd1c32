//! A source as a tree of folders, with the documents of one of them.

use kindred_tests::Kindred;
use kindred_tests::window::{BOX, HITS, READER, STATUS, Window};

const FOLDERS: &str = "[role=tree] [role=treeitem]";

#[test]
fn a_folder_is_chosen_in_the_tree_sorted_and_searched_by_keyboard() {
    let kindred = Kindred::with_tiny_model();
    for (age, name) in
        ["home/day 10.txt", "home/2024/Day 9.txt", "home/2024/zoo.md", "work/a.txt", "top.txt"].iter().enumerate()
    {
        kindred.write(name, format!("A heron, in {name}"));
        kindred.date(name, 1_000_000_000 - age as u64);
    }
    kindred.add();
    let window = Window::open(&kindred);
    window.click("documents");
    window.wait_for_lines(FOLDERS, &["documents 5", "home 3", "work 1"]);
    window.wait_for_lines(HITS, &["day 10", "Day 9", "zoo", "a.txt", "top"]);
    window.wait_for(&format!("{BOX}:focus"), "");
    window.press("Down");
    window.wait_for(READER, "in home/day 10.txt");
    assert_eq!(window.accessibility_faults(), [""; 0]);

    window.tab_to("[role=tree]");
    window.press("Down");
    window.press("Right");
    window.wait_for_lines(FOLDERS, &["documents 5", "home 3", "2024 2", "work 1"]);
    window.wait_for_lines(HITS, &["day 10", "Day 9", "zoo"]);
    for (keys, wanted) in [
        (&["Tab", "Left"][..], ["Day 9", "day 10", "zoo"]),
        (&["Right", "Right"], ["zoo", "Day 9", "day 10"]),
        (&["Tab", "space"], ["Day 9", "day 10", "zoo"]),
    ] {
        keys.iter().for_each(|key| window.press(key));
        window.wait_for_lines(HITS, &wanted);
    }

    (0..2).for_each(|_| window.press("shift+Tab"));
    window.press("Right");
    window.wait_for("[aria-label='Filters in use']", "2024");
    window.press("Return");
    window.wait_for(&format!("{BOX}[placeholder='Search in 2024']:focus"), "");
    window.type_text("heron");
    window.wait_for(STATUS, "Words in 2 documents");
    window.press("Escape");
    window.wait_for(&format!("{FOLDERS}[aria-selected=true]"), "2024");
}

#[test]
fn a_long_list_holds_only_the_rows_in_view_and_stays_still_when_a_file_comes() {
    let kindred = Kindred::with_tiny_model();
    for number in 0..400 {
        kindred.write(format!("day-{number}.txt"), format!("Entry {number} of the log."));
        kindred.date(format!("day-{number}.txt"), 1_000_000_000 + number);
    }
    kindred.add();
    let window = Window::open(&kindred);
    window.click("documents");
    window.wait_for("[aria-label=Results] [role=status]", "400 documents");
    window.click_first(&format!("{HITS}[aria-posinset='1']"));
    window.wait_for(READER, "Entry 399 of");
    window.press("End");
    window.wait_for(&format!("{HITS}[aria-selected=true]"), "day-0.txt");
    window.wait_for(READER, "Entry 0 of");
    assert!(window.texts(HITS).len() < 50);

    kindred.write("new.txt", "A late entry.");
    window.wait_for("main", "Show the changes");
    window.wait_for("[aria-label=Results] [role=status]", "400 documents");
    window.click("Show the changes");
    window.wait_for(&format!("{HITS}[aria-selected=true][aria-posinset='401']"), "day-0.txt");
}

#[test]
fn papers_show_title_authors_and_year_which_are_corrected_in_the_list() {
    let kindred = Kindred::with_tiny_model();
    let front = "title: Tides of the north\nauthors: [Wei Lu, Jan Kan]\ndate: 2023-04-01";
    kindred.write("2304.md", format!("---\n{front}\n---\nThe sea rises twice a day."));
    kindred.add();
    let window = Window::open(&kindred);
    window.click("documents");
    window.wait_for_lines(HITS, &["Tides of the north Wei Lu and Jan Kan, 2023 2304.md"]);
    window.wait_for(&format!("{BOX}:focus"), "");
    window.press("Down");
    window.wait_for(READER, "The sea");
    window.press("F2");
    window.wait_for("form input:focus", "Tides of the north");
    assert_eq!(window.accessibility_faults(), [""; 0]);
    window.enter("Tides of the south\tAda Berg; Wei Lu\t20x1");
    window.wait_for("form [role=alert]", "is no date");
    window.press("ctrl+a");
    window.enter("2021");
    window.wait_for_lines(HITS, &["Tides of the south Ada Berg and Wei Lu, 2021 2304.md"]);
    window.wait_for("[role=listbox]:focus", "");
    assert_eq!(kindred.search("sea", &[])["results"][0]["year"], 2021);
}
