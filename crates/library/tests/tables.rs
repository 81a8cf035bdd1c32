//! Tables as the window uses them, in libraries that the built program has indexed.

use std::sync::Mutex;

use kindred_library::types::{
    Cell, CellEdit, CellRef, CellState, DocumentRef, Filters, RowFilter, RowOrder, RowSort, SortKey, Table, TableScope,
};
use kindred_library::{Bounds, Code, Host, Library};
use kindred_tests::Kindred;
use kindred_tests::places::program;
use kindred_tests::texts::paragraph;
use tokio::sync::Notify;

const QUESTION: &str = "who painted the lanterns";

fn open(kindred: &Kindred) -> Library {
    Library::open(&Host::from_env(program("kindred")).unwrap(), &kindred.library()).unwrap()
}

/// Documents of more clauses than a cell has candidates. Each has one on insurance, in words that the question lacks.
async fn agreements(count: u64) -> (Kindred, Library, Table, Vec<DocumentRef>) {
    let kindred = Kindred::with_tiny_model();
    for number in 0..count {
        let mut clauses = Vec::from_iter((0..16).map(|clause| paragraph(number * 16 + clause)));
        clauses.insert(1, insurance(number));
        let sections = clauses.iter().enumerate().map(|(at, clause)| format!("# Part {at}\n\n{clause}\n\n"));
        kindred.write(format!("{number}.md"), String::from_iter(sections));
    }
    kindred.add();
    let library = open(&kindred);
    let scope = TableScope::Search { query: String::new(), filters: Filters::default() };
    let table = library.tables.add("Review", &scope, &[QUESTION.to_owned()]).await.unwrap();
    let rows = library.tables.order(table.id, &RowOrder::default()).await.unwrap();
    (kindred, library, table, rows)
}

fn insurance(number: u64) -> String {
    format!(
        "The contractor shall keep in force a policy of liability insurance for {} euros with a reputable insurer, and \
         shall show the certificate of that policy to the client on request. The premiums are the contractor's own cost, \
         and no lapse of the policy lessens any duty under this agreement.",
        amount(number)
    )
}

fn amount(number: u64) -> u64 {
    20_000 - 4500 * number
}

fn quoting(text: String) -> CellEdit {
    CellEdit::Quote { text, passage: None, page: None }
}

async fn fill(library: &Library, table: &Table) {
    library.tables.fill(table.id, &|_, _| {}).await.unwrap();
}

async fn column(library: &Library, table: &Table) -> Vec<Cell> {
    let whole = library.tables.whole(table.id, &RowOrder::default()).await.unwrap();
    whole.rows.into_iter().map(|mut row| row.cells.remove(0)).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn confirmed_cells_steer_the_others_until_they_are_undone() {
    let (_kindred, library, table, rows) = agreements(5).await;
    fill(&library, &table).await;
    let before = column(&library, &table).await;
    let is_insurance = |cell: &Cell| cell.passage.as_ref().unwrap().text.contains("insurer");
    assert!(!before[3..].iter().all(is_insurance));

    let cell = |at: usize| CellRef { column: table.columns[0].id, row: rows[at] };
    let undo = [0, 1, 2].map(|at| (at, library.tables.edit(cell(at), quoting(insurance(at as u64))).unwrap()));
    fill(&library, &table).await;
    assert!(column(&library, &table).await.iter().all(is_insurance));

    for (at, work) in undo {
        library.tables.edit(cell(at), CellEdit::Restore { work }).unwrap();
    }
    fill(&library, &table).await;
    let passages = |cells: Vec<Cell>| Vec::from_iter(cells.into_iter().map(|cell| (cell.state, cell.passage)));
    assert_eq!(passages(column(&library, &table).await), passages(before));
}

#[tokio::test(flavor = "multi_thread")]
async fn rows_in_view_fill_first_and_another_process_does_only_the_rest() {
    let (kindred, library, table, rows) = agreements(6).await;
    assert_eq!(library.tables.rows(table.id, &rows[4..]).await.unwrap().pending, 6);
    let two_filled = Notify::new();
    let stop_after_two = |done: usize, _| {
        if done == 2 {
            two_filled.notify_one();
        }
    };
    tokio::select! {
        biased;
        () = two_filled.notified() => {}
        _ = library.tables.fill(table.id, &stop_after_two) => panic!("it was not stopped"),
    }
    let is_filled = Vec::from_iter(column(&library, &table).await.iter().map(|cell| cell.state != CellState::Pending));
    assert_eq!(is_filled[1..], [false, false, false, true, true]);

    let progress = Mutex::new(Vec::new());
    open(&kindred).tables.fill(table.id, &|done, _| progress.lock().unwrap().push(done)).await.unwrap();
    assert!(progress.lock().unwrap()[0] >= 2);
    assert_eq!(library.tables.rows(table.id, &[]).await.unwrap().pending, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn rows_are_sorted_filtered_and_taken_out_and_keep_their_decisions() {
    let (_kindred, library, table, rows) = agreements(5).await;
    let tables = &library.tables;
    let column = table.columns[0].id;
    for at in [0, 3, 4] {
        tables.edit(CellRef { column, row: rows[at] }, quoting(format!("{} euros", amount(at as u64)))).unwrap();
    }
    let by_text = RowOrder {
        sort: Some(RowSort { column: Some(column), by: SortKey::Text, descending: false }),
        filters: Vec::new(),
    };
    assert_eq!(tables.order(table.id, &by_text).await.unwrap(), [4, 3, 0, 1, 2].map(|at| rows[at]));
    let filter =
        RowFilter { column: Some(column), text: "00 EUROS".into(), states: vec![CellState::Confirmed], unsure: false };
    let filtered = RowOrder { sort: None, filters: vec![filter] };

    tables.include_rows(table.id, &rows[3..4], false).unwrap();
    assert_eq!(tables.order(table.id, &filtered).await.unwrap(), [rows[0], rows[4]]);
    tables.include_rows(table.id, &rows[3..4], true).unwrap();
    tables.reword_column(column, "how high is the cover").unwrap();
    assert_eq!(tables.order(table.id, &filtered).await.unwrap(), [rows[0], rows[3], rows[4]]);

    let chosen = tables.add("Review", &TableScope::Documents { documents: vec![rows[2], rows[1]] }, &[]).await.unwrap();
    assert_eq!(chosen.name, "Review 2");
    assert_eq!(tables.order(chosen.id, &RowOrder::default()).await.unwrap(), rows[1..3]);
    assert!(library.view(Bounds::default()).unwrap().tables.all().unwrap().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_review_visits_each_unsure_cell_once_and_confirms_only_the_documents_words() {
    let (kindred, library, table, rows) = agreements(4).await;
    let tables = &library.tables;
    // Whatever the model makes of the others, these two need a review, since their words change.
    for at in [1, 3] {
        let cell = CellRef { column: table.columns[0].id, row: rows[at] };
        tables.edit(cell, quoting("a reputable insurer".to_owned())).unwrap();
        let path = kindred.document(format!("{at}.md"));
        kindred.write(&path, std::fs::read_to_string(&path).unwrap().replace("reputable", "local"));
    }
    kindred.sync();
    fill(&library, &table).await;
    let unsure = tables.rows(table.id, &[]).await.unwrap().unsure;
    assert!(unsure >= 2);
    let mut visited = Vec::new();
    while let Some(cell) = tables.next_unsure(table.id, &RowOrder::default(), visited.last().copied()).await.unwrap() {
        let second = tables.candidates(cell).await.unwrap().remove(1);
        let passage = second.passage.unwrap().index.unwrap();
        let invented =
            CellEdit::Confirm { passage, answer: Some("invented".into()), sentence: second.sentence.clone() };
        assert!(tables.edit(cell, invented).unwrap_err().is(Code::NotFound));
        tables.edit(cell, CellEdit::Confirm { passage, answer: second.answer, sentence: second.sentence }).unwrap();
        visited.push(cell);
    }
    let after = tables.rows(table.id, &rows).await.unwrap();
    assert_eq!([visited.len() as u32, after.decided, after.unsure], [unsure, unsure, 0]);
}
