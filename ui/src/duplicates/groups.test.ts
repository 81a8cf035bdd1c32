import { expect, test } from 'vitest';
import type { Duplicate } from '../api/types/Duplicate';
import type { DuplicateGroup } from '../api/types/DuplicateGroup';
import { counterpart, narrowed } from './groups';

function file(path: string, document: number): Duplicate {
  return { id: { file: path.length, document }, path, member: null, title: '', file_type: '', date: 1, newest: false };
}

function group(identical: boolean, ...files: Duplicate[]): DuplicateGroup {
  return { identical, alike: false, files, paths: files.map(({ path }) => path) };
}

const VERSIONS = group(false, file('/new/Lease.pdf', 1), file('/mail/in/Lease.pdf', 1), file('/old/Lease.odt', 2));
const COPIES = group(true, file('/Cafe\u0301.md', 3), file('/old/menu.md', 3));

test('a group stays whole if any of its files has the name, in any case or Unicode form', () => {
  expect(narrowed([VERSIONS, COPIES], 'all', ' CAFÉ')).toEqual([COPIES]);
  expect(narrowed([VERSIONS, COPIES], 'all', 'old/')).toEqual([VERSIONS, COPIES]);
  expect(narrowed([VERSIONS, COPIES], 'versions', 'old/')).toEqual([VERSIONS]);
});

test('documents from one template are a kind of their own, and no versions', () => {
  const alike = { ...VERSIONS, alike: true };
  expect(narrowed([VERSIONS, alike, COPIES], 'alike', '')).toEqual([alike]);
  expect(narrowed([VERSIONS, alike, COPIES], 'versions', '')).toEqual([VERSIONS]);
});

test('only a file that differs from the newest is compared with it', () => {
  const paths = VERSIONS.files.map((each) => counterpart(VERSIONS, each)?.path);
  expect(paths).toEqual([undefined, undefined, '/new/Lease.pdf']);
});
