<!-- A note's front matter, apart from its text. -->
<script lang="ts">
  import NoteLink from './NoteLink.svelte';
  import { linkIn, tagsIn } from './properties';

  let { properties }: { properties: [string, string[]][] } = $props();
</script>

<dl aria-label="Properties" data-chrome>
  {#each properties.filter(([, values]) => values.length) as [name, values], row (row)}
    <dt class="clip" dir="auto" title={name}>{name}</dt>
    <dd dir="auto">
      {#each tagsIn(name, values) ?? [] as tag, at (at)}
        <NoteLink tag target={tag} from={null}>#{tag}</NoteLink>
      {:else}
        {#each values as value, at (at)}
          {const link = $derived(linkIn(value))}
          <span class="value">
            {#if link}<NoteLink tag={false} target={link.target} from={null}>{link.label}</NoteLink>{:else}{value}{/if}
          </span>
        {/each}
      {/each}
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(35%) minmax(0, 1fr);
    gap: var(--space-half) var(--space-3);
    margin-bottom: var(--space-3);
    padding-bottom: var(--space-2);
    border-bottom: var(--hairline);
    font-size: 0.87em;
  }
  dl:not(:has(dt)) {
    display: none;
  }
  dt {
    color: var(--text-faint);
  }
  dd {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: var(--space-half);
    overflow-wrap: anywhere;
  }
  .value:not(:last-child)::after {
    content: ',';
  }
</style>
