<!-- To the previous and to the next of something. -->
<script lang="ts">
  import ChevronDownIcon from '@lucide/svelte/icons/chevron-down';
  import ChevronUpIcon from '@lucide/svelte/icons/chevron-up';
  import IconButton from './IconButton.svelte';

  interface Props {
    noun: string;
    disabled: boolean;
    onstep: (direction: 1 | -1) => void;
  }
  let { noun, disabled, onstep }: Props = $props();
</script>

<IconButton icon={ChevronUpIcon} label="Previous {noun}" {disabled} onclick={() => onstep(-1)} />
<IconButton icon={ChevronDownIcon} label="Next {noun}" {disabled} onclick={() => onstep(1)} />
