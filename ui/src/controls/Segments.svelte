<!-- One choice among a few, side by side. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: [Value, string][];
    value: Value;
    onchange: (value: Value) => void;
  }
  let { label, options, value, onchange }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as [option, text] (option)}
    <label class={{ chosen: option === value }}>
      <input type="radio" {name} aria-label={text} checked={option === value} onchange={() => onchange(option)} />
      {text}
    </label>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: none;
    width: fit-content;
    padding: 2px;
    border-radius: 8px;
    background: var(--ground-pressed);
  }
  label {
    position: relative;
    padding: 0 var(--space-1h);
    border: 1px solid transparent;
    border-radius: var(--radius);
    color: var(--text-soft);
    line-height: 22px;
    white-space: nowrap;
  }
  .chosen {
    border-color: var(--line-field);
    background: var(--ground-raised);
    color: var(--text);
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
  input {
    position: absolute;
    inset: -1px;
    width: calc(100% + 2px);
    height: calc(100% + 2px);
    opacity: 0;
  }
</style>
