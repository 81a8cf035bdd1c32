<!-- A filter that is typed. With no `value` it adds to something else, and empties itself. -->
<script lang="ts">
  interface Props {
    label: string;
    /** What to type. It shows only while the field has the focus, so that it cannot pass for a value. */
    hint: string;
    pattern?: string;
    value?: string | null;
    onchange: (value: string | null) => void;
  }
  let { label, hint, pattern, value, onchange }: Props = $props();

  let focused = $state(false);

  function commit(field: HTMLInputElement): void {
    if (!field.reportValidity()) return;
    onchange(field.value.trim() || null);
    if (value === undefined) field.value = '';
  }
</script>

<input
  class="field small"
  dir="auto"
  aria-label={label}
  placeholder={focused ? hint : `${label}…`}
  {pattern}
  title={pattern ? `${label} a year, month or day: 2024, 2024-01 or 2024-01-31` : label}
  value={value ?? ''}
  spellcheck="false"
  onfocus={() => (focused = true)}
  onblur={() => (focused = false)}
  onchange={(event) => commit(event.currentTarget)}
/>

<style>
  input {
    flex: 1;
    width: 0;
  }
</style>
