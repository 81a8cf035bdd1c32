<script lang="ts">
  import type { Problem } from '../api/types/Problem';
  import Dialog from '../controls/Dialog.svelte';
  import { problems } from '../state/problems.svelte';
  import { fileName } from '../text/paths';

  let { problem, onclose }: { problem: Problem; onclose: () => void } = $props();

  let password = $state('');
  let busy = $state(false);
  let failure: string | null = $state(null);

  async function unlock(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (problem.file === null) return;
    busy = true;
    failure = null;
    failure = (await problems.unlock(problem.file, password))?.message ?? null;
    busy = false;
    if (failure === null) onclose();
  }
</script>

<Dialog title="Unlock {fileName(problem.path)}" {onclose}>
  <p>
    The password is used once and never stored. The document’s text will be stored in the library, where it can be read
    without the password until you lock it again. No other program gets it.
  </p>
  <form class="row" onsubmit={unlock}>
    <input
      class="field grow"
      type="password"
      aria-label="Password"
      placeholder="Password"
      autocomplete="off"
      aria-invalid={failure !== null}
      bind:value={password}
    />
    <button class="button primary" disabled={busy || !password}>Unlock</button>
  </form>
  {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
</Dialog>
