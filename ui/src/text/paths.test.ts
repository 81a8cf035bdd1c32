import { expect, test } from 'vitest';
import { distinctName, foldersBetween, isWithin } from './paths';

test('a folder holds what lies below it, and not what only starts with its name', () => {
  expect([isWithin('/a/b/c', '/a/b'), isWithin('/a/b', '/a/b'), isWithin('/a/bc', '/a/b')]).toEqual([
    true,
    true,
    false,
  ]);
  expect(foldersBetween('C:\\a', 'C:\\a\\b\\c\\d.txt')).toEqual(['b', 'c']);
});

test('folders of one name are told apart by those around them', () => {
  const all = ['/home/work/notes', '/home/study/notes', '/notes', '/home/mail', '/'];
  expect(all.map((path) => distinctName(path, all))).toEqual(['work/notes', 'study/notes', 'notes', 'mail', '/']);
});
