#!/bin/sh
# Writes format-N.db, a small library in the format of the given program. Every later version must open it whole, so
# run this for a format before it is released, and never afterwards.
#
# usage: make.sh PATH/TO/kindred
set -eu

kindred=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
fixtures=$here/../../crates/extract/tests/fixtures
# The library keeps its paths, so they must say nothing of the computer that made it.
sample=/tmp/kindred-sample
mkdir "$sample"
trap 'rm -rf "$sample"' EXIT
export KINDRED_LIBRARY="$sample/library.db" KINDRED_MODELS="$sample/models" KINDRED_DEVICE=cpu

mkdir "$sample/documents"
cd "$sample/documents"
cp "$fixtures/lease.pdf" "$fixtures/locked.pdf" .
echo 'The beekeeper lifted each frame from the hive and looked for the queen.' | tee bees.txt >'bees (copy).txt'
echo 'Simmer the leeks and potatoes in stock for half an hour, then blend them with cream.' >soup.md
echo 'This is left out.' >run.log
cat >inbox.mbox <<'END'
From tom@example.org Mon Oct  9 12:00:00 2023
From: Tom Reyes <tom@example.org>
Date: 9 Oct 2023 12:00:00 +0000
Subject: Last night

Through the telescope we watched a comet pass Jupiter shortly before dawn.
END
touch -d 2024-01-31T12:00:00Z ./*

# Its 64 dimensions keep the library small, and its bytes never change.
gunzip <"$here/../reference/tiny-qwen3-embedding.gguf.gz" >"$sample/tiny.gguf"
"$kindred" settings limits.seconds=300 >/dev/null
"$kindred" add . --model "$sample/tiny.gguf"
"$kindred" exclude . --patterns '*.log'
"$kindred" backup "$sample/copy.db"

# The format is `PRAGMA user_version`, whose lowest byte is byte 63 of the file.
format=$(od -An -tu1 -j63 -N1 "$sample/copy.db" | tr -d ' ')
install -m 644 "$sample/copy.db" "$here/format-$format.db"
