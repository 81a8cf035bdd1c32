<!-- Any number of choices from a list. A long list shows its start, and what is chosen. -->
<script lang="ts">
  interface Props {
    label: string;
    options: { value: string; text: string }[];
    chosen: string[];
    ontoggle: (value: string) => void;
  }
  let { label, options, chosen, ontoggle }: Props = $props();

  const FIRST = 8;
  let showsAll = $state(false);
  const shown = $derived(options.filter(({ value }, index) => showsAll || index < FIRST || chosen.includes(value)));
</script>

<div class="small" role="group" aria-label={label}>
  {#each shown as { value, text } (value)}
    <button class="toggle row" aria-pressed={chosen.includes(value)} onclick={() => ontoggle(value)}>
      <span class="clip" dir="auto">{text}</span>
    </button>
  {/each}
  {#if options.length > FIRST}
    <button class="link" onclick={() => (showsAll = !showsAll)}>{showsAll ? 'Fewer' : `All ${options.length}`}</button>
  {/if}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-half);
  }
  .toggle {
    max-width: 200px;
    height: 24px;
    padding: 0 10px;
    border: 1px solid var(--line-strong);
    border-radius: 12px;
    background: var(--ground-raised);
  }
  .toggle:hover {
    border-color: var(--line-field);
  }
  .toggle[aria-pressed='true'] {
    border-color: transparent;
    background: var(--accent-fill);
    color: var(--on-accent);
  }
  .toggle:focus-visible {
    outline-offset: 1px;
  }
  .link {
    margin-left: var(--space-half);
  }
</style>
