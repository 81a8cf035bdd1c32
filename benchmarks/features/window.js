// Steps inside the window's page. Each gives its milliseconds.

const frame = () => new Promise(requestAnimationFrame);
const all = (css) => [...document.querySelectorAll(css)];
const text = (css) => String(all(css).map((each) => each.textContent));
const control = (name) => document.querySelector(`[aria-label="${name}"]`);
const invoke = (command, given) => window.__TAURI_INTERNALS__.invoke(command, given);

async function until(isReady) {
  do await frame();
  while (!(await isReady()));
}

async function timed(act, isReady) {
  const start = performance.now();
  const outcome = await act();
  if (isReady) await until(isReady);
  else if (!outcome) throw new Error('There was no answer.');
  return performance.now() - start;
}

function type(query) {
  all('input[type=search]')[0].select();
  document.execCommand(query ? 'insertText' : 'delete', false, query);
}

const opened = () => until(() => control('documents') && !/Looking|Reading/.test(text('[role=status]')));

// These end when the reply reaches the page.

const request = (fields) => ({ query: '', limit: 10, mode: 'hybrid', rerank: 'auto', ...fields });
const file = (path) => ({ kind: 'file', path });
const hits = async (command, given) => (await invoke(command, given)).results.length;

const search = (query, fields) => timed(() => hits('search', { request: request({ query, ...fields }) }));
const similar = (path) => timed(() => hits('similar', { subject: file(path), request: request({ rerank: 'off' }) }));
const overview = () => timed(() => invoke('overview'));
const compare = (a, b) => timed(() => invoke('compare', { a: file(a), b: file(b) }));

async function read(query) {
  const [{ id }] = (await invoke('search', { request: request({ query, rerank: 'off' }) })).results;
  return timed(async () => {
    await invoke('outline', { id, query });
    return (await invoke('passages', { id, from: 0, count: 10, focus: { query, passage: 0 } })).length;
  });
}

function addTable(name, within, questions) {
  return invoke('add_table', { name, scope: { kind: 'search', query: '', filters: { within } }, questions });
}

function table(within, questions) {
  let asked;
  const add = async () => {
    const { id } = await addTable('timed', within, questions);
    asked = { table: id, rows: await invoke('table_order', { table: id, order: { sort: null, filters: [] } }) };
  };
  const isFilled = async () => {
    await new Promise((resume) => setTimeout(resume, 50));
    return (await invoke('table_rows', asked)).pending === 0;
  };
  return timed(add, isFilled);
}

// These end when the page has drawn their outcome.

const click = (name, drawn) =>
  timed(
    () => control(name).click(),
    () => all(drawn).length,
  );

const listSource = () => click('documents', '[aria-label=Documents] [role=option] .name');
const duplicates = () => click('Duplicates', 'main h3');
const map = () => click('Map', 'canvas[aria-label^="Map of"]');

async function framesWhileScrolling(name) {
  const [FRAMES, PIXELS_A_FRAME] = [200, 100];
  const gaps = [];
  for (let last = await frame(); gaps.length < FRAMES; last += gaps.at(-1)) {
    control(name).scrollTop += PIXELS_A_FRAME;
    gaps.push((await frame()) - last);
  }
  return gaps;
}

/** The table goes on filling while it is scrolled. */
async function openTable(name, within, questions) {
  await addTable(name, within, questions);
  control('Tables').click();
  const entry = () => all('main button').find((button) => button.textContent.includes(name));
  await until(entry);
  return timed(
    () => entry().click(),
    () => all('[role=gridcell][data-state]').length,
  );
}

async function countFilters() {
  const taken = await click('Filters', '[aria-label=Tags] button');
  control('Filters').click();
  return taken;
}

async function complete(typed) {
  const OFFERS = '[aria-label=Completions] button';
  const taken = await timed(
    () => type(typed),
    () => all(OFFERS).length,
  );
  type('');
  await until(() => !all(OFFERS).length);
  return taken;
}
