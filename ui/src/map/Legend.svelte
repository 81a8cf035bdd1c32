<!-- The map as a list: its groups, and the documents of the one that is open. -->
<script lang="ts">
  import { mapView } from '../state/mapView.svelte';
  import { watch } from '../state/watch.svelte';
  import { number } from '../text/format';

  const PAGE_OF_DOCUMENTS = 20;
  const NAMES = { cluster: 'Clusters', source: 'Sources', type: 'Types' };

  let listed = $state(PAGE_OF_DOCUMENTS);
  watch(
    () => mapView.opened,
    () => (listed = PAGE_OF_DOCUMENTS),
  );
</script>

<ul class="groups" aria-label={NAMES[mapView.colouring]}>
  {#each mapView.groups as group (group.key)}
    <li>
      <button class="group" aria-expanded={group === mapView.group} onclick={() => mapView.toggle(group)}>
        <span class="swatch" style:background="var({group.colour})"></span>
        <span class="name grow" dir="auto">{group.name}</span>
        <span class="faint small figures">{number(group.points.length)}</span>
      </button>
      {#if group === mapView.group}
        <ul class="documents small" aria-label="Documents">
          {#each group.points.slice(0, listed) as point (point)}
            <li>
              <button
                class="document clip"
                dir="auto"
                title={point.title}
                aria-current={point === mapView.current || undefined}
                onclick={() => mapView.read(point)}
              >
                {point.title}
              </button>
            </li>
          {/each}
          {#if group.points.length > listed}
            <li><button class="document link" onclick={() => (listed *= 2)}>Show more</button></li>
          {/if}
        </ul>
      {/if}
    </li>
  {/each}
</ul>

<style>
  .groups {
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
  }
  .groups > li {
    border-bottom: var(--hairline);
  }
  button {
    display: block;
    width: 100%;
    border-radius: 0;
  }
  button:hover {
    background: var(--ground-side);
  }
  .group {
    display: flex;
    align-items: baseline;
    gap: var(--space-1);
    padding: var(--space-1) var(--space-2);
  }
  .swatch {
    flex: none;
    width: 10px;
    height: 10px;
    border-radius: 50%;
  }
  .name {
    overflow-wrap: anywhere;
  }
  .documents {
    padding-bottom: var(--space-1);
    color: var(--text-soft);
  }
  .document {
    padding: 0 var(--space-2) 0 34px;
    line-height: 26px;
  }
  .document[aria-current] {
    background: var(--accent-wash);
    box-shadow: inset 2px 0 var(--accent);
    color: var(--text);
  }
</style>
