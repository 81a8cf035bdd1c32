<!-- Changes a table's name, or a column's question. -->
<script lang="ts">
  import { toFailure } from '../api/failure';
  import Dialog from '../controls/Dialog.svelte';

  interface Props {
    title: string;
    label: string;
    words: string;
    hint?: string;
    save: (words: string) => Promise<void>;
    onclose: () => void;
  }
  let { title, label, words, hint, save, onclose }: Props = $props();

  // svelte-ignore state_referenced_locally
  let typed = $state(words);
  let failure: string | null = $state(null);

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      await save(typed);
      onclose();
    } catch (error) {
      failure = toFailure(error).message;
    }
  }
</script>

<Dialog {title} {onclose}>
  <form class="row" onsubmit={submit}>
    <input
      class="field grow"
      aria-label={label}
      dir="auto"
      aria-invalid={failure !== null}
      bind:value={typed}
      onfocus={({ currentTarget }) => currentTarget.select()}
    />
    <button class="button primary" disabled={!typed.trim()}>Save</button>
  </form>
  {#if failure}<p class="failure" role="alert">{failure}</p>{:else if hint}<p class="faint">{hint}</p>{/if}
</Dialog>
