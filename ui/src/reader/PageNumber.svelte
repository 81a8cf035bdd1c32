<script lang="ts">
  import { number } from '../text/format';

  let { page, last, onchange }: { page: number; last: number; onchange: (page: number) => void } = $props();

  function go(field: HTMLInputElement): void {
    const wanted = Math.max(1, Math.min(Number.parseInt(field.value) || page, last));
    field.value = String(wanted);
    onchange(wanted);
  }
</script>

<div>
  <input
    class="field"
    aria-label="Page"
    inputmode="numeric"
    value={page}
    style:width="{String(last).length + 2.5}ch"
    onfocus={(event) => event.currentTarget.select()}
    onchange={(event) => go(event.currentTarget)}
  />
  / {number(last)}
</div>

<style>
  div {
    flex: none;
  }
  input {
    min-height: 24px;
    padding: 0;
    text-align: center;
  }
</style>
