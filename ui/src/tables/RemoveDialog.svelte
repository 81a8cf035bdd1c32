<!-- Asks before a table or a column is removed, since the user's decisions go with it. -->
<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import { count } from '../text/format';

  interface Props {
    what: 'table' | 'column';
    name: string;
    decisions: number;
    remove: () => unknown;
    onclose: () => void;
  }
  let { what, name, decisions, remove, onclose }: Props = $props();

  function accept(): void {
    remove();
    onclose();
  }
</script>

<Dialog title="Remove this {what}?" {onclose}>
  <p>
    <strong><bdi>{name}</bdi></strong><br />
    {#if decisions}Your decisions and notes in {count(decisions, 'cell')} go with it. This cannot be undone.{:else}
      You have decided nothing in it.{/if}
    The documents stay as they are.
  </p>
  <div class="row">
    <span class="grow"></span>
    <button class="button" onclick={onclose}>Keep</button>
    <button class="button danger" onclick={accept}>Remove {what}</button>
  </div>
</Dialog>

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>
