<!-- A filter that is typed. With no `value` it adds to something else, and empties itself. -->
<script lang="ts">
  interface Props {
    label: string;
    example: string;
    pattern?: string;
    value?: string | null;
    onchange: (value: string | null) => void;
  }
  let { label, example, pattern, value, onchange }: Props = $props();

  function commit(field: HTMLInputElement): void {
    if (!field.reportValidity()) return;
    onchange(field.value.trim() || null);
    if (value === undefined) field.value = '';
  }
</script>

<label>
  <span class="faint small">{label}</span>
  <input
    class="field"
    dir="auto"
    aria-label={label}
    placeholder={example}
    {pattern}
    title={pattern && 'A year, month or day: 2024, 2024-01 or 2024-01-31'}
    value={value ?? ''}
    spellcheck="false"
    onchange={(event) => commit(event.currentTarget)}
  />
</label>

<style>
  label {
    display: flex;
    flex-direction: column;
    gap: 2px;
  }
</style>
