<!-- A quote's text. Its rows of cells between tabs are shown as a table. -->
<script lang="ts">
  let { text }: { text: string } = $props();

  /** Two or more lines with a tab. Splitting by it puts them at the odd places. */
  const ROWS = /^((?:.*\t.*(?:\n|$)){2,})/m;
</script>

{#each text.split(ROWS) as piece, index (index)}
  {#if index % 2 && /\S\t/.test(piece)}
    <table>
      <tbody>
        {#each piece.trimEnd().split('\n') as line, row (row)}
          <tr>
            {#each line.split('\t') as cell, column (column)}<td dir="auto">{cell}</td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
  {:else if piece.trim()}
    <span>{piece.trim()}</span>
  {/if}
{/each}

<style>
  span {
    white-space: pre-line;
  }
  table {
    display: block;
    overflow-x: auto;
    overflow-wrap: normal;
    margin-block: var(--space-half);
    border-collapse: collapse;
    font-size: var(--type-body);
  }
  td {
    padding: 2px var(--space-1);
    border: var(--hairline);
    vertical-align: top;
  }
</style>
