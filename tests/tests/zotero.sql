-- The tables of Zotero's that are read, with two items whose attachments are the same bytes.
PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
CREATE TABLE items (itemID, key); CREATE TABLE deletedItems (itemID);
CREATE TABLE fields (fieldID, fieldName); CREATE TABLE itemDataValues (valueID, value);
CREATE TABLE itemData (itemID, fieldID, valueID); CREATE TABLE itemAttachments (itemID, parentItemID, path);
CREATE TABLE creators (creatorID, firstName, lastName); CREATE TABLE itemCreators (itemID, creatorID, orderIndex);
CREATE TABLE tags (tagID, name); CREATE TABLE itemTags (itemID, tagID);
CREATE TABLE collections (collectionID, collectionName, parentCollectionID);
CREATE TABLE collectionItems (collectionID, itemID); CREATE TABLE itemNotes (itemID, parentItemID, note);
CREATE TABLE itemAnnotations (itemID, parentItemID, text, comment);
INSERT INTO items VALUES (1, 'ITEM1'), (2, 'AAAA'), (3, 'ITEM3'), (4, 'BBBB');
INSERT INTO itemAttachments VALUES (2, 1, 'storage:one.txt'), (4, 3, 'storage:two.txt');
INSERT INTO fields VALUES (1, 'title'), (2, 'date'), (3, 'DOI');
INSERT INTO itemDataValues VALUES (1, 'Queens'), (2, '2019-03-00 March 2019'), (3, 'Drones'), (4, '10.5555/hive.7');
INSERT INTO itemData VALUES (1, 1, 1), (1, 2, 2), (3, 1, 3), (3, 3, 4);
INSERT INTO creators VALUES (1, 'Tomas', 'Berg'), (2, 'Inès', 'Moreau'); INSERT INTO itemCreators VALUES (1, 1, 1), (1, 2, 0);
INSERT INTO collections VALUES (1, 'Thesis', NULL), (2, 'Insects', 1); INSERT INTO collectionItems VALUES (2, 1);
INSERT INTO itemNotes VALUES (5, 3, '<p>Compare with <b>Zorblax</b></p>');
INSERT INTO itemAnnotations VALUES (6, 4, 'the queen', 'dubious');
