import { expect, test } from 'vitest';
import { namesAmong } from './names';

function leads(...documents: [path: string, title: string, member?: string][]): string[] {
  const all = documents.map(([path, title, member = null]) => ({ path, title, member, authors: [] }));
  return all.map(namesAmong(all)).map(({ lead }) => lead);
}

test('a title leads unless it is a mere label beside a name that says more', () => {
  expect(
    leads(
      ['/a/2304.01v2.pdf', 'Tides of the north'],
      ['/a/0042.txt', 'Satzung'],
      ['/a/report final.md', '東京の蜂蜜について'],
    ),
  ).toEqual(['Tides of the north', 'Satzung', '東京の蜂蜜について']);
  expect(leads(['/a/acme_mutual_nda.txt', 'EXHIBIT 10.2'], ['/a/Ruderclub Satzung 2021.pdf', 'Satzung'])).toEqual([
    'acme_mutual_nda.txt',
    'Ruderclub Satzung 2021.pdf',
  ]);
});

test('documents with one title go by their names, then by their folders, but members by their titles', () => {
  const title = 'Non-Disclosure Agreement';
  expect(
    leads(
      ['/a/1.txt', title],
      ['/acme/nda.txt', title.toUpperCase()],
      ['/birch/nda.txt', title],
      ['/a/all.zip', title, 'x.txt'],
    ),
  ).toEqual(['1.txt', 'acme › nda.txt', 'birch › nda.txt', title]);
});

test('titles that vary a stock phrase give way to names, unless those are only numbers', () => {
  const titles = [
    'Mutual Non-Disclosure Agreement',
    'Non-Disclosure Agreement of 2019',
    'Sample Non-Disclosure Agreement',
  ];
  const among = (...names: string[]): string[] =>
    leads(...names.map((name, at): [string, string] => [`/a/${name}`, titles[at] ?? '']));
  expect(among('acme.txt', 'birch.txt', '0042.txt')).toEqual(['acme.txt', 'birch.txt', titles[2]]);
});
