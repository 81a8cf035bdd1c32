//! Tells what a reply quotes from what its sender wrote.

/// Before a subject's colon, in lower case.
const REPLIES: &[&str] = &["re", "aw", "sv", "vs", "antw", "odp", "r", "res", "ответ", "回复", "答复"];
const FORWARDS: &[&str] = &["fw", "fwd", "wg", "tr", "rv", "i", "vb", "enc", "doorst", "pd", "转发"];
/// The first two lines of the head with which Outlook starts the mail that is answered.
const SENDER_LABELS: &[&str] = &["from", "von", "de", "da", "van", "från", "fra", "od", "от", "发件人", "差出人"];
#[rustfmt::skip]
const DATE_LABELS: &[&str] = &[
    "sent", "date", "gesendet", "datum", "envoyé", "enviado", "enviado el", "enviada em", "fecha", "inviato", "data",
    "verzonden", "skickat", "sendt", "wysłano", "отправлено", "发送时间", "送信日時",
];
/// How many lines after the sender's the date may come.
const HEAD_LINES: usize = 4;
/// "On 4 March 2024, Ines <ines@example.org> wrote:" is no longer.
const ATTRIBUTION_BYTES: usize = 250;

/// A line of a plain body, or a block of an HTML one.
pub(super) struct Stretch<'a> {
    pub text: &'a str,
    pub quoted: bool,
}

/// What a forwarded mail carries is new to its reader, though it names the mails before it.
pub(super) fn is_reply(subject: &str, has_references: bool) -> bool {
    // A mailing list puts its name first.
    let subject =
        subject.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(subject, |(_, rest)| rest);
    !has_label(subject, FORWARDS) && (has_references || has_label(subject, REPLIES))
}

/// The lines of a plain body, without the marks of those that are quoted.
pub(super) fn lines(plain: &str) -> Vec<Stretch<'_>> {
    let line = |line| match str::starts_with(line, '>') {
        true => Stretch { text: str::trim_start_matches(line, ['>', ' ']), quoted: true },
        false => Stretch { text: line, quoted: false },
    };
    plain.lines().map(line).collect()
}

/// Marks what is quoted without a mark: the line that introduces a quotation, and all from the head of an earlier mail
/// on.
pub(super) fn complete(body: &mut [Stretch]) {
    let starts_head = |index: usize| {
        let lines = || body[index..].iter().flat_map(|stretch| stretch.text.lines()).filter(|line| !is_rule(line));
        !body[index].quoted
            && !body[index].text.trim().is_empty()
            && (!is_rule(body[index].text) || body.get(index + 1).is_some_and(|next| !is_rule(next.text)))
            && lines().next().is_some_and(|line| has_label(line, SENDER_LABELS))
            && lines().skip(1).take(HEAD_LINES).any(|line| has_label(line, DATE_LABELS))
    };
    let history = (0..body.len()).find(|&index| starts_head(index)).unwrap_or(body.len());
    body[history..].iter_mut().for_each(|stretch| stretch.quoted = true);

    let written: Vec<usize> = (0..history).filter(|&index| !body[index].text.trim().is_empty()).collect();
    for pair in written.windows(2) {
        let text = body[pair[0]].text.trim();
        let names_a_mail = text.contains('@') || text.matches(|c: char| c.is_ascii_digit()).count() >= 4;
        body[pair[0]].quoted |=
            body[pair[1]].quoted && names_a_mail && text.len() <= ATTRIBUTION_BYTES && text.ends_with([':', '：']);
    }
}

fn has_label(line: &str, labels: &[&str]) -> bool {
    let label = line.split_once([':', '：']).map(|(label, _)| label.trim().trim_matches('*').to_lowercase());
    label.is_some_and(|label| labels.contains(&label.as_str()))
}

/// "-----Original Message-----" in any language, or a row of underscores.
fn is_rule(line: &str) -> bool {
    let line = line.trim();
    !line.contains('\n') && ["-----", "_____"].iter().any(|rule| line.starts_with(rule) && line.ends_with(rule))
}
