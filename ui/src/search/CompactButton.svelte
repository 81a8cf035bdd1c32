<script lang="ts">
  import Rows4Icon from '@lucide/svelte/icons/rows-4';
  import IconButton from '../controls/IconButton.svelte';
  import { layout } from '../state/layout.svelte';
</script>

<IconButton
  icon={Rows4Icon}
  label="One line for each document"
  aria-pressed={layout.compact}
  onclick={() => layout.toggleCompact()}
/>
