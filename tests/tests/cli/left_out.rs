//! What is left out on purpose, and by which rule.

use kindred_tests::Kindred;
use kindred_tests::answers::{assert_holds, text};
use kindred_tests::containers::{Mail, mbox, pdf};
use kindred_tests::texts::BEES;

fn write_herons(kindred: &Kindred, names: &[&str]) {
    for (name, number) in names.iter().zip(1..) {
        kindred.write(name, format!("Heron number {number} stood in the reeds."));
    }
}

#[test]
fn each_rule_is_named_for_the_files_that_it_leaves_out() {
    let kindred = Kindred::with_tiny_model();
    let left_out = [
        (".secret.txt", "hidden"),
        (".git/deep/notes.txt", "hidden"),
        ("app/node_modules/pad/readme.md", "node_modules"),
        ("~$letter.txt", "temporary"),
        ("draft.txt~", "temporary"),
        ("paper.txt.crdownload", "temporary"),
        ("Photos Library.photoslibrary/database/notes.txt", "packages"),
        ("Pages.app/Contents/Resources/help.txt", "packages"),
        ("app/run.log", "`*.log` in"),
        ("app/built/out.txt", "`built/` in"),
    ];
    let kept = ["app/keep.log", "app/readme.md", "my.app/plan.md", "run.log"];
    write_herons(&kindred, &[&left_out.map(|(name, _)| name)[..], &kept].concat());
    kindred.write("Pages.app/Contents/Info.plist", "");
    kindred.write("app/.git/HEAD", "");
    kindred.write("app/.gitignore", "*.log\n!keep.log\nbuilt/\n");
    assert_eq!(kindred.add().problems, 0);

    assert_eq!(kindred.matching("heron"), kept);
    for (name, rule) in left_out {
        let status = kindred.json(&["status", &format!("documents/{name}")]);
        assert_eq!(status["searchable"], false);
        assert_holds(text(&status["rule"]), rule);
    }
    assert_holds(&kindred.run(&["status"]).stdout, "node_modules");
}

#[test]
fn status_tells_of_any_one_path() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("bees.txt", BEES);
    kindred.add();
    kindred.write("new.txt", BEES);
    for (path, message) in
        [("documents/bees.txt", "It is searched."), ("documents/new.txt", "kindred sync"), ("home", "in no source")]
    {
        assert_holds(&kindred.run(&["status", path]).stdout, message);
    }
}

#[test]
fn a_changed_gitignore_takes_effect_at_the_next_sync() {
    let kindred = Kindred::with_tiny_model();
    write_herons(&kindred, &["a.txt", "old/b.txt"]);
    kindred.write(".gitignore", "old/\n");
    kindred.add();
    assert_eq!(kindred.matching("heron"), ["a.txt", "old/b.txt"], "there is no repository yet");
    kindred.write(".git/HEAD", "");
    kindred.sync();
    assert_eq!(kindred.matching("heron"), ["a.txt"]);
    kindred.write(".gitignore", "a.txt\n");
    kindred.sync();
    assert_eq!(kindred.matching("heron"), ["old/b.txt"]);
    kindred.check();
}

#[test]
fn gitignore_hides_no_pdf_office_file_or_mail_however_deep() {
    let kindred = Kindred::with_tiny_model();
    // The source is a folder of the repository.
    kindred.write(kindred.path(".git/HEAD"), "");
    kindred.write(".gitignore", "*.pdf\nbuilt/\n*.txt\n");
    let mail = Mail { from: "a@example.org", day: "4 Mar 2021", subject: "Birds", body: "A heron.", attached: None };
    kindred.write("thesis.pdf", pdf(&[&["A heron stood in the reeds all day."]], "Thesis"));
    kindred.write("built/deep/letter.rtf", r"{\rtf1 A heron came by.}");
    kindred.write("built/deep/Inbox", mbox(&[mail]));
    write_herons(&kindred, &["built/deep/out.md", "built/tool", "a.txt", "inner/b.txt"]);
    kindred.write("inner/.git", "gitdir: elsewhere");
    kindred.add();
    assert_eq!(kindred.matching("heron"), ["built/deep/Inbox", "built/deep/letter.rtf", "inner/b.txt", "thesis.pdf"]);
    assert_holds(text(&kindred.json(&["status", "documents/built/deep/out.md"])["rule"]), "`built/` in");
    assert_eq!(kindred.sync().unchanged, 4);
    kindred.check();
}

#[test]
#[cfg(unix)]
fn a_source_has_exclusions_of_its_own() {
    let kindred = Kindred::with_tiny_model();
    write_herons(&kindred, &["a [draft] *.txt", "a d x.txt", "b.md", ".notes/c.txt"]);
    kindred.add();
    kindred.run(&["exclude", "documents/a [draft] *.txt"]);
    assert_eq!(kindred.matching("heron"), ["a d x.txt", "b.md"]);
    assert_holds(text(&kindred.json(&["status", "documents/a [draft] *.txt"])["rule"]), "exclusions");

    kindred.run(&["exclude", "documents", "--patterns", "*.md", "!.notes"]);
    assert_eq!(kindred.matching("heron"), [".notes/c.txt", "a d x.txt"]);
    kindred.fails(&["exclude", "documents", "--patterns", "[z-a]"], "usage");
}

#[test]
fn what_is_added_by_name_is_read_whatever_the_rules_say() {
    let kindred = Kindred::with_tiny_model();
    write_herons(&kindred, &[".hidden/a.txt", ".plan", ".other"]);
    kindred.run(&["add", "documents", "documents/.hidden", "documents/.plan"]);
    assert_eq!(kindred.matching("heron"), [".hidden/a.txt", ".plan"]);
}

#[test]
fn a_library_inside_its_own_source_does_not_index_itself() {
    let mut kindred = Kindred::with_minilm();
    kindred.set_env("KINDRED_LIBRARY", kindred.document("library.db"));
    kindred.write("bees.txt", BEES);
    kindred.add();
    let report = kindred.sync();
    assert_eq!((report.indexed, report.unchanged, report.problems), (0, 1, 0));
    assert_holds(text(&kindred.json(&["status", "documents/library.db"])["rule"]), "Kindred's own");
}

#[test]
fn the_folders_of_a_maildir_are_not_hidden() {
    let kindred = Kindred::with_tiny_model();
    let kept = [
        "mail/.Sent/cur/1700000001.M1.host",
        "mail/.Work.2024/new/1700000002.M2.example.org",
        "mail/cur/1700000003.M3",
    ];
    for (name, number) in kept.iter().chain(&["mail/.cache/notes.txt", ".drafts/new/plan.txt"]).zip(1..) {
        kindred
            .write(name, format!("From: ines@example.org\nSubject: Sighting {number}\n\nA heron stood in the reeds."));
    }
    std::fs::create_dir(kindred.document("mail/.Work.2024/cur")).unwrap();
    kindred.add();
    assert_eq!(kindred.matching("heron"), kept);
    assert_holds(&kindred.run(&["read", &format!("documents/{}", kept[1])]).stdout, "Sighting 2\n\nFrom: ines");
}
