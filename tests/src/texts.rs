//! What the tests' documents say.

pub const BICYCLE: &str = "The chain of my bicycle slipped, so I oiled it and tightened the rear derailleur.";
pub const SOUP: &str = "Simmer the leeks and potatoes in stock for half an hour, then blend them with cream.";
pub const COMET: &str = "Through the telescope we watched a comet pass Jupiter shortly before dawn.";
pub const INVOICE: &str = "Please transfer the outstanding amount of the invoice within fourteen days.";
pub const BEES: &str = "The beekeeper lifted each frame from the hive and looked for the queen.";

/// Five notes on five topics, by their files' names.
pub const NOTES: [(&str, &str); 5] =
    [("bees.txt", BEES), ("bicycle.txt", BICYCLE), ("comet.md", COMET), ("invoice.txt", INVOICE), ("soup.md", SOUP)];

/// Queries that share no word with the note that answers them.
pub const ASKS_BICYCLE: &str = "fixing bike gears";
pub const ASKS_SOUP: &str = "vegetable broth recipe";
pub const ASKS_COMET: &str = "astronomy observation";

/// A question, a text that answers it, and one that only has its words.
pub const QUESTION: &str = "how many people live in Lisbon";
pub const ANSWER: &str = "About 545,000 people live in the city of Lisbon, the capital of Portugal.";
pub const ECHO: &str = "Many people want to live in Lisbon.";

const WHO: [&str; 8] = [
    "The harbour master",
    "A tired clerk",
    "Our neighbour",
    "The night guard",
    "An old sailor",
    "The mayor",
    "Her uncle",
    "A visitor",
];
const DID: [&str; 8] = ["painted", "measured", "borrowed", "counted", "described", "carried", "inspected", "sold"];
const WHAT: [&str; 8] = [
    "wooden crates",
    "copper lanterns",
    "wet ropes",
    "paper maps",
    "iron gates",
    "wool blankets",
    "glass jars",
    "flags",
];
const WHERE: [&str; 8] = [
    "behind the station",
    "near the old bridge",
    "during the storm",
    "before the market opened",
    "on the northern quay",
    "while the bells rang",
    "under the town hall",
    "after a long quarrel",
];

/// A paragraph of English on none of the notes' topics. Each seed gives another, and two fill more than a passage.
pub fn paragraph(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut sentence = || {
        let [who, did, what, place] = [WHO, DID, WHAT, WHERE].map(|choices| choices[random.usize(..choices.len())]);
        format!("{who} {did} {} {what} {place}.", random.u32(2..1000))
    };
    (0..8).map(|_| sentence()).collect::<Vec<String>>().join(" ")
}

/// The paragraphs of these seeds.
pub fn prose(seeds: impl IntoIterator<Item = u64>) -> String {
    seeds.into_iter().map(paragraph).collect::<Vec<String>>().join("\n\n")
}

/// The lines of a log, a table or JSON Lines with these numbers, as the extension of `name` has them.
pub fn records(name: &str, numbers: impl IntoIterator<Item = u64>) -> String {
    let line = |number: u64| {
        let (who, what) = (WHO[number as usize % 8], WHAT[number as usize / 8 % 8]);
        match name {
            _ if name.contains(".csv") => format!("{number},\"{who},\nAgain\",{what},entry{number}x\r\n"),
            _ if name.contains(".jsonl") => {
                format!("{{\"who\": \"{who}\", \"caf\\u00e9\": \"{what}\", \"id\": \"entry{number}x\"}}\n")
            }
            _ => format!("12:00:{:02} INFO {who} asked for {what} in entry{number}x\n", number % 60),
        }
    };
    numbers.into_iter().map(line).collect()
}
