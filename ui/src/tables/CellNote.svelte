<script lang="ts">
  import { untrack } from 'svelte';
  import type { CellRef } from '../api/types/CellRef';
  import NoteField from '../controls/NoteField.svelte';
  import type { CellReview } from '../state/cellReview.svelte';
  import { focusGrid } from './keys';

  let { review, at }: { review: CellReview; at: CellRef } = $props();

  const cell = untrack(() => at);

  function close(byKey: boolean): void {
    review.writesNote = false;
    if (byKey) focusGrid();
  }
</script>

<NoteField note={review.cell?.note ?? null} save={(note) => review.setNote(cell, note)} onclose={close} />
