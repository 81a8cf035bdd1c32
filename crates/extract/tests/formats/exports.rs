//! What Evernote, Safari, Telegram and Messenger export.

use kindred_types::Code;
use kindred_types::part::Kind;

use crate::details::rows;
use crate::outcome::read;
use crate::samples::fixture;

pub const ENEX: &str = r#"<?xml version="1.0" encoding="UTF-8"?><en-export>
<note><title>Cake &amp; tea</title><created>20230302T101500Z</created><tag>baking</tag>
<content><![CDATA[<?xml version="1.0"?><en-note><div><en-todo/>Two spoons of <b>dark</b> treacle.</div>
<en-crypt>RU5DMA</en-crypt></en-note>]]></content>
<resource><data encoding="base64">VGhlIG92ZW4g
aXMgaG90Lg==</data><mime>text/plain</mime></resource></note>
<note><title>Cake &amp; tea</title><content>&lt;en-note&gt;Or scones.&lt;/en-note&gt;</content></note></en-export>"#;

pub const TELEGRAM: &str = r#"{"name": "Ivo", "type": "personal_chat", "id": 1, "messages": [
 {"type": "service", "date": "2024-05-13T08:00:00", "actor": "Ivo", "actor_id": "user1", "text": ""},
 {"date": "2024-05-14T09:30:00", "from": "Ivo", "from_id": "user1",
  "text": ["Under the ", {"type": "bold", "text": "blue"}, " pot."]},
 {"date": "2024-05-14T09:31:00", "from": "Ivo", "forwarded_from": "Pim", "text": "Thursday."},
 {"date": "2024-05-15T18:00:00", "from": "Nora", "text": "Found it."}]}"#;

const TELEGRAM_PAGE: &str = r#"<html><body><div class="page_wrap"><div class="page_header"><div class="text"> Ivo </div></div>
<div class="page_body chat_page"><div class="history"><div class="message service"><div class="body">14 May 2024</div></div>
<div class="message default"><div class="body"><div class="date" title="14.05.2024 09:30:00 UTC+01:00">09:30</div>
 <div class="from_name"> Ivo </div><div class="text">Under the <strong>blue</strong> pot.</div></div></div>
<div class="message default joined"><div class="body"><div class="date" title="14.05.2024 09:31:00">09:31</div>
 <div class="forwarded body"><div class="from_name">Pim <span>1.5.2024</span></div><div class="text">Thursday.</div></div></div></div>
<div class="message default"><div class="body"><div class="date" title="15.05.2024 18:00:00">18:00</div>
 <div class="from_name">Nora</div><div class="text">Found it.</div></div></div></div></div></div>"#;

#[test]
fn each_note_of_evernote_is_a_document_with_its_attachments() {
    let export = read("a.enex", ENEX);
    assert_eq!(export.members(), ["Cake & tea.html", "Cake & tea.html/attachment.txt", "Cake & tea (2).html"]);
    let note = export.member("Cake & tea.html");
    assert_eq!(note.texts(), ["Cake & tea", "Two spoons of dark treacle."]);
    assert_eq!(rows(&note.about.details), ["date=2023-03-02", "tag=baking"]);
    assert_eq!(export.documents[2].texts(), ["The oven is hot."]);
    export.documents[3].part_with("Or scones.");

    let cut = read("a.enex", &ENEX[..ENEX.len() - 40]);
    cut.member("Cake & tea.html").part_with("treacle");
    assert_eq!(cut.failure.unwrap().code, Code::Damaged);
}

#[test]
fn a_web_archive_gives_its_page_and_its_frames() {
    let page = read("a.webarchive", fixture("roses.webarchive")).only();
    assert_eq!(page.title(), Some("Pruning roses"));
    assert_eq!(page.of_kind(Kind::Prose), ["Use sharp secateurs, and cut just above a bud that faces outwards."]);

    let resource = |data| {
        format!(
            "<key>WebMainResource</key><dict><key>WebResourceData</key><data>{data}</data>\
             <key>WebResourceMIMEType</key><string>text/html</string>\
             <key>WebResourceTextEncodingName</key><string>ISO-8859-15</string></dict>"
        )
    };
    let frames = format!("<key>WebSubframeArchives</key><array><dict>{}</dict></array>", resource("Yr11Zg=="));
    let archive = format!("<?xml version=\"1.0\"?><plist><dict>{}{frames}</dict></plist>", resource("TWVudQ=="));
    assert_eq!(read("a.webarchive", archive).only().texts(), ["Menu", "bœuf"]);
}

#[test]
fn a_chat_of_telegram_is_a_conversation_in_any_of_its_exports() {
    let account = format!(
        r#"{{"about": "Data from Telegram", "contacts": {{"list": [{{"first_name": "Pim"}}]}}, "chats": {{"list": [{TELEGRAM}]}}}}"#
    );
    let account = read("result.json", account);
    assert_eq!(account.documents[0].texts(), ["Pim"]);
    let json = read("result.json", TELEGRAM).only();
    let page = read("messages.html", TELEGRAM_PAGE).only();
    for chat in [&json, &page, account.member("Ivo.json")] {
        let said = ["09:30 Ivo: Under the blue pot.", "09:31 Ivo: (Pim) Thursday.", "18:00 Nora: Found it."];
        assert_eq!(chat.of_kind(Kind::Prose), said);
        assert_eq!(chat.title(), Some("Ivo"));
        assert_eq!(chat.part_with("blue").place.section.as_deref(), Some("2024-05-14"));
        assert_eq!(rows(&chat.about.details), ["date=2024-05-15", "author=Ivo", "author=Nora"]);
    }
    read("result.json", &TELEGRAM[..TELEGRAM.len() - 4]).only().part_with("Found it.");
}

#[test]
fn a_chat_of_messenger_has_its_accents_and_its_order() {
    let plain = r#"{"participants": [{"name": "Ma\u00c3\u00ablle"}], "title": "Ma\u00c3\u00ablle", "messages": [
        {"sender_name": "Ma\u00c3\u00ablle", "timestamp_ms": 1715688060000, "content": "La cr\u00c3\u00aaperie."},
        {"sender_name": "Nora", "timestamp_ms": 1715688000000, "content": "Where?"}]}"#;
    let encrypted = r#"{"participants": ["Maëlle"], "threadName": "Maëlle", "messages": [
        {"senderName": "Nora", "timestamp": 1715688000000, "text": "Where?"},
        {"senderName": "Maëlle", "timestamp": 1715688060000, "text": "La crêperie."}]}"#;
    for export in [plain, encrypted] {
        let chat = read("message_1.json", export).only();
        assert_eq!(chat.title(), Some("Maëlle"));
        let said = Vec::from_iter(chat.of_kind(Kind::Prose).into_iter().map(|line| &line["12:00 ".len()..]));
        assert_eq!(said, ["Nora: Where?", "Maëlle: La crêperie."]);
    }
}
