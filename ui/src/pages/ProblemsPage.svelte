<script lang="ts">
  import CircleCheckIcon from '@lucide/svelte/icons/circle-check';
  import type { Problem } from '../api/types/Problem';

  import Blank from '../controls/Blank.svelte';
  import { problems } from '../state/problems.svelte';
  import { library } from '../state/library.svelte';
  import { watch } from '../state/watch.svelte';
  import { count } from '../text/format';
  import { causeOf } from './causes';
  import Fold from './Fold.svelte';
  import LeftOutRules from './LeftOutRules.svelte';
  import Page from './Page.svelte';
  import ProblemRow from './ProblemRow.svelte';
  import Section from './Section.svelte';
  import UnlockDialog from './UnlockDialog.svelte';
  import UnlockedFiles from './UnlockedFiles.svelte';
  import WordsOnlyFiles from './WordsOnlyFiles.svelte';

  /** A longer group starts as one line. */
  const SHORT_GROUP = 5;

  const { unsearched } = problems;
  let locked: Problem | null = $state.raw(null);
  const wordsOnly = $derived(library.overview?.counts.words_only_files ?? 0);
  const unlocked = $derived(library.overview?.unlocked ?? []);
  const unread = $derived(library.overview?.counts.unread ?? 0);
  const scans = $derived(library.overview?.counts.waiting_scans ?? 0);
  const lead = $derived([
    'What is not searched, or not wholly, and what you can do about it.',
    unread && `${count(unread, 'file is', 'files are')} still to be read.`,
    scans && `${count(scans, 'scan waits', 'scans wait')} for text recognition, which comes last.`,
  ]);

  watch(
    () => {
      const counts = library.overview?.counts;
      return `${counts?.problem_count} ${counts?.left_out} ${unread > 0 || library.revision}`;
    },
    () => unsearched.load(),
  );
</script>

<Page title="Problems" lead={lead.filter(Boolean).join(' ')} failure={unsearched.failure}>
  {#if unsearched.value}
    {const leftOut = $derived(unsearched.value.left_out)}
    {const groups = $derived(
      unsearched.value.groups.filter((group) => group.code !== 'needs-ocr' || group.count > scans),
    )}
    {#if groups.length}
      <Section title="By cause">
        {#each groups as group (`${group.code} ${group.file_type}`)}
          {const { title, icon, retry } = $derived(causeOf(group))}
          <Fold
            {icon}
            {title}
            count={group.count}
            listed={group.problems.length}
            startsOpen={group.code !== 'unsupported' && group.count <= SHORT_GROUP}
          >
            {#snippet actions()}
              {#if retry && group.count > 1}
                <button class="button quiet" onclick={() => problems.retryAll(group.code)}>Retry all</button>
              {:else if group.code === 'online-only' && group.count > 1}
                <button class="button quiet" onclick={() => problems.downloadAll()}>Download all</button>
              {/if}
            {/snippet}
            {#each group.problems as problem, index (index)}
              <ProblemRow {problem} {retry} onunlock={() => (locked = problem)} />
            {/each}
          </Fold>
        {/each}
      </Section>
    {:else if !wordsOnly}
      <Blank
        icon={CircleCheckIcon}
        title="No problems"
        text="A file that Kindred cannot read is listed here, with the reason."
      />
    {/if}
    {#if wordsOnly}
      <WordsOnlyFiles
        files={library.overview?.words_only ?? []}
        total={wordsOnly}
        startsOpen={wordsOnly <= SHORT_GROUP}
      />
    {/if}
    {#if unlocked.length}
      <UnlockedFiles files={unlocked} startsOpen={unlocked.length <= SHORT_GROUP} />
    {/if}
    {#if leftOut.length}
      <LeftOutRules rules={leftOut} shortGroup={SHORT_GROUP} />
    {/if}
  {/if}
</Page>
{#if locked}
  <UnlockDialog problem={locked} onclose={() => (locked = null)} />
{/if}
