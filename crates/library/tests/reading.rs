//! What the reader is given of notes, mails and tables of contents, in libraries that the built program has indexed.

use std::fs;

use kindred_library::types::{DocumentRef, Focus, Span, Style};
use kindred_library::{Code, Host, Library};
use kindred_tests::Kindred;
use kindred_tests::containers::pdf;
use kindred_tests::places::{fixture, program};
use kindred_tests::texts::{BEES, paragraph, prose};

struct Indexed {
    library: Library,
    kindred: Kindred,
}

impl Indexed {
    fn of(files: &[(&str, &str)]) -> Self {
        let kindred = Kindred::with_tiny_model();
        for (name, text) in files {
            kindred.write(name, text);
        }
        Self::added(kindred)
    }

    fn added(kindred: Kindred) -> Self {
        kindred.add();
        let library = Library::open(&Host::from_env(program("kindred")).unwrap(), &kindred.library()).unwrap();
        Self { library, kindred }
    }

    fn id(&self, name: &str) -> DocumentRef {
        self.library.first_document(&self.kindred.document(name)).unwrap()
    }

    async fn text_at(&self, id: DocumentRef, index: u32) -> String {
        let passages = self.library.passages(id, index, 1, &Focus::default()).await;
        passages.unwrap().iter().map(|passage| marked(&passage.headings) + &marked(&passage.body)).collect()
    }

    async fn headings(&self, name: &str) -> Vec<String> {
        let headings = self.library.reader.headings(self.id(name)).await.unwrap();
        headings.iter().map(|heading| format!("{} {}", heading.level, heading.text)).collect()
    }
}

fn marked(spans: &[Span]) -> String {
    spans.iter().map(|span| if span.word { format!("[{}]", span.text) } else { span.text.clone() }).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_link_leads_where_it_does_in_obsidian() {
    let moon =
        format!("---\naliases: [Luna]\n---\n{}\n\n## Phases, all 8\n\n{}\n\n{BEES} ^b33s", prose(0..3), prose(3..6));
    let vault = Indexed::of(&[
        (".obsidian/app.json", "{}"),
        ("sea/Tide.md", "The tide."),
        ("sea/Log.md", "The sea's log."),
        ("sky/Log.md", "The sky's log."),
        ("sky/Moon.md", &moon),
        ("Cafe\u{301} v1.2.md", "A café."),
        ("list.txt", "A list."),
    ]);
    let from = vault.id("sea/Tide.md");
    let follow = async |target: &str| vault.library.reader.follow_note_link(from, target).await;
    for (targets, name) in [
        (&["moon", "Moon.md", "sky/Moon", "../sky/Moon.md", "/sky/Moon", "LUNA", "Moon#Gone"][..], "sky/Moon.md"),
        (&["Log", "./Log"], "sea/Log.md"),
        (&["sky/Log"], "sky/Log.md"),
        (&["Café v1.2"], "Cafe\u{301} v1.2.md"),
        (&["list.txt"], "list.txt"),
        (&["#Gone"], "sea/Tide.md"),
    ] {
        for target in targets {
            let found = follow(target).await.unwrap();
            assert_eq!((found.id, found.passage), (vault.id(name), None), "{target}");
        }
    }
    for (target, text) in [("Moon#phases all 8", "Phases, all 8"), ("Luna#^b33s", BEES)] {
        let found = follow(target).await.unwrap();
        assert!(vault.text_at(found.id, found.passage.unwrap().index).await.contains(text), "{target}");
    }
    for target in ["Sun", "y/Moon", "list", "../../documents/list.txt", "./Moon"] {
        assert!(follow(target).await.unwrap_err().is(Code::NotFound), "{target}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn backlinks_are_the_notes_whose_links_lead_here() {
    let vault = Indexed::of(&[
        ("sky/Log.md", "---\nalias: Diary\n---\nSee [[Log#Top]], [[Sun]] and [[Tide]]."),
        ("sea/Log.md", "Another log."),
        ("sea/Tide.md", "The [[Log]] of the sea."),
        ("Plan.md", "# Plan\n- First 🐘\n- Keep 🐘 [[diary|a record]] daily\n- Last"),
        ("Board.canvas", r#"{"nodes": [{"file": "sky/Log.md"}]}"#),
        (".obsidian/app.json", "{}"),
        ("Quiet.md", "No link: `[[sky/Log]]` %%[[sky/Log]]%%"),
    ]);
    let targets = ["Log#Top", "Sun", "Tide"].map(String::from).into();
    let links = vault.library.reader.note_links(vault.id("sky/Log.md"), targets).await.unwrap();
    assert_eq!(links.missing, ["Sun"]);
    let backlinks =
        Vec::from_iter(links.backlinks.iter().map(|link| format!("{}: {}", link.title, marked(&link.context))));
    assert_eq!(backlinks, ["Board.canvas: [sky/Log.md]", "Plan: • Keep 🐘 [a record] daily"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn styles_lie_on_their_words_until_the_file_says_something_else() {
    let note = format!("---\na: 1\n---\n# Sea\n\n{}\n\n## 🐘 Moor\n\nAt ==high water== only.", prose(0..9));
    let vault = Indexed::of(&[("a.md", &note)]);
    let id = vault.id("a.md");
    let styles = async || vault.library.outline(id, "").await.unwrap().note.unwrap().styles;
    let highlight = styles().await.into_iter().find(|styled| styled.style == Style::Highlight).unwrap();
    let units = Vec::from_iter(vault.text_at(id, highlight.start.0).await.encode_utf16());
    assert_eq!(String::from_utf16(&units[highlight.start.1 as usize..highlight.end.1 as usize]).unwrap(), "high water");

    vault.kindred.write("a.md", note.replace("At", "Always at"));
    assert_eq!(styles().await, []);
    fs::remove_file(vault.kindred.document("a.md")).unwrap();
    assert_eq!(styles().await, []);
    assert_eq!(vault.headings("a.md").await, ["1 Sea", "1 🐘 Moor"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_table_of_contents_has_headings_with_their_levels_and_sheets() {
    let kindred = Kindred::with_tiny_model();
    kindred.write("a.md", format!("# Sea\n## Tides\n{BEES}\n### Neap\n{BEES}\n## To do"));
    kindred.write("a.html", format!("<h1>1 Sea</h1><p>{BEES}<h2>1.1 Tides</h2><p>{}", paragraph(1)));
    kindred.write("a.txt", BEES);
    kindred.write("harvest.xlsx", fixture("harvest.xlsx"));
    let indexed = Indexed::added(kindred);
    assert_eq!(indexed.headings("a.md").await, ["1 Sea", "2 Tides", "3 Neap", "2 To do"]);
    assert_eq!(indexed.headings("a.html").await, ["1 1 Sea", "2 1.1 Tides"]);
    assert_eq!(indexed.headings("a.txt").await, [""; 0]);
    assert_eq!(indexed.headings("harvest.xlsx").await, ["1 Apples", "1 Pears"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_conversation_has_each_mail_once_with_its_sender_s_own_words() {
    let mail = |number: u32, text: &str| {
        let answers = if number > 1 { "References: <1@example.org>\n" } else { "" };
        let date = format!("Date: {number} Jan 2024 09:00:00 +0000");
        format!(
            "From: p{number}@example.org\n{date}\nMessage-ID: <{number}@example.org>\n{answers}Subject: Roof\n\n{text}\n"
        )
    };
    let first = mail(
        1,
        &format!("{}\n\nThe roof leaks above the second skiff, and has done so since the storm in May.", prose(0..5)),
    );
    let mails = Indexed::of(&[
        ("1.eml", &first),
        ("archive/1.eml", &format!("X-Folder: Archive\n{first}")),
        ("2.eml", &mail(2, "Thanks\n\n> The roof leaks above the second skiff.")),
        ("3.eml", &mail(3, "> Thanks\n\nMended.")),
        ("alone.txt", BEES),
    ]);
    let around = async |name: &str| mails.library.outline(mails.id(name), "skiff").await.unwrap().conversation;
    let last = around("3.eml").await.unwrap();
    assert_eq!((last.position, last.count, last.later.len()), (3, 3, 0));
    let excerpts = Vec::from_iter(last.earlier.iter().map(|message| marked(&message.excerpt)));
    assert!(
        excerpts[0].starts_with("…The roof leaks above the second [skiff]") && excerpts[1] == "Thanks",
        "{excerpts:?}"
    );
    assert_eq!(around("archive/1.eml").await.unwrap().later.len(), 2);
    assert_eq!(around("alone.txt").await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_large_type_of_a_long_pdf_s_cover_is_no_table_of_contents() {
    let kindred = Kindred::with_tiny_model();
    let lines = Vec::from_iter((0..12).map(|number| format!("On day {number} of May, {BEES}")));
    let lines = Vec::from_iter(lines.iter().map(|line| [line.as_str(); 4]));
    let cover = [") Tj /F 22 Tf (Court of Appeals) Tj /F 11 Tf 0 -20 Td (", BEES, BEES, BEES];
    let pages = Vec::from_iter([&cover].into_iter().chain(&lines).map(|page| &page[..]));
    kindred.write("long.pdf", pdf(&pages, "Opinion"));
    kindred.write("short.pdf", pdf(&pages[..3], "Opinion"));
    let indexed = Indexed::added(kindred);
    assert_eq!(indexed.headings("short.pdf").await, ["1 Court of Appeals"]);
    assert_eq!(indexed.headings("long.pdf").await, [""; 0]);
}
