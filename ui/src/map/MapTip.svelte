<!-- Names the point under the pointer. -->
<script lang="ts">
  import type { Cluster } from '../api/types/Cluster';
  import type { MapPoint } from '../api/types/MapPoint';
  import { clusterName } from './groups';
  import { toScreen, type View } from './view';

  let { point, clusters, view }: { point: MapPoint; clusters: Cluster[]; view: View } = $props();

  const { x, y } = $derived(toScreen(point, view));
  const cluster = $derived(clusters.find(({ id }) => id === point.cluster));
</script>

<div class="ring" style:left="{x}px" style:top="{y}px"></div>
<!-- It slides along the point as that goes from edge to edge, and so never leaves the pane. -->
<div
  class="tip"
  role="tooltip"
  style:left="{x}px"
  style:top="{y}px"
  style:translate="{(-100 * x) / view.width}% {y > view.height / 2 ? 'calc(-100% - 14px)' : '14px'}"
>
  <p class="clip" dir="auto"><strong>{point.title}</strong></p>
  <p class="clip faint small">{[point.file_type.toUpperCase(), clusterName(cluster, 3)].filter(Boolean).join(' · ')}</p>
</div>

<style>
  div {
    position: absolute;
    pointer-events: none;
  }
  .ring {
    width: 18px;
    height: 18px;
    margin: -9px;
    border: 2px solid var(--text);
    border-radius: 50%;
  }
  .tip {
    width: max-content;
    max-width: min(320px, 100%);
    padding: var(--space-half) var(--space-1);
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--ground-raised);
  }
</style>
