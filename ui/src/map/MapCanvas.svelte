<!-- The picture of the library. The list beside it gives the same to the keyboard and to screen readers. -->
<script lang="ts">
  import MaximizeIcon from '@lucide/svelte/icons/maximize';
  import MinusIcon from '@lucide/svelte/icons/minus';
  import PlusIcon from '@lucide/svelte/icons/plus';
  import { quadtree, type Quadtree } from 'd3-quadtree';
  import type { LibraryMap } from '../api/types/LibraryMap';
  import type { MapPoint } from '../api/types/MapPoint';
  import IconButton from '../controls/IconButton.svelte';
  import { mapView } from '../state/mapView.svelte';
  import { search } from '../state/search.svelte';
  import { settings } from '../state/settings.svelte';
  import { watch } from '../state/watch.svelte';
  import { count } from '../text/format';
  import { packed } from './dots';
  import { anchored } from './labels';
  import MapLabels from './MapLabels.svelte';
  import MapTip from './MapTip.svelte';
  import { Painter } from './painter';
  import { Steering } from './steering.svelte';
  import { fit, isInView, toMap, toView, WHOLE } from './view';

  let { map }: { map: LibraryMap } = $props();

  /** How near the pointer must come to a point, in CSS pixels. */
  const REACH = 10;

  let width = $state(0);
  let height = $state(0);
  let hovered: MapPoint | undefined = $state.raw();
  const steering = new Steering(() => ({ width, height }));
  const view = $derived(toView(steering.camera, { width, height }));

  const treeOf = (points: MapPoint[]): Quadtree<MapPoint> =>
    quadtree(
      points,
      ({ x }) => x,
      ({ y }) => y,
    );
  const everyPoint = $derived(treeOf(map.points));
  const litPoints = $derived(treeOf(mapView.lit));
  const shapes = $derived(mapView.groups.map((group) => ({ group, spots: packed(group.points) })));
  const layers = $derived(
    shapes
      .map(({ group, spots }) => ({
        spots,
        colour: group.colour,
        faded: search.active || (mapView.group !== undefined && mapView.group !== group),
      }))
      .sort((a, b) => Number(b.faded) - Number(a.faded)),
  );

  watch(
    () => `${width} ${height}`,
    () => steering.show(steering.camera),
  );
  watch(
    () => mapView.opened,
    () => steering.show(mapView.group ? fit(mapView.group.points) : WHOLE),
  );
  watch(
    () => mapView.lit[0],
    (best) => best && !isInView(best, view) && steering.show(WHOLE),
  );
  watch(
    () => mapView.current,
    (point) => point && !isInView(point, view) && steering.show({ x: point.x, y: point.y, zoom: steering.camera.zoom }),
  );
  watch(
    () => view,
    () => (hovered = undefined),
  );

  function keepPainted(canvas: HTMLCanvasElement): void {
    const context = canvas.getContext('2d', { alpha: false });
    if (!context) return;
    const painter = new Painter(context);
    $effect(() => {
      if (!view.width || !view.height || !settings.shownTheme) return;
      painter.show({ layers, lit: mapView.lit, current: mapView.current }, view);
    });
  }

  /** A hit is drawn over the other points, so it is also found first. */
  function pointAt({ offsetX, offsetY }: MouseEvent): MapPoint | undefined {
    const { x, y } = toMap({ x: offsetX, y: offsetY }, view);
    return litPoints.find(x, y, REACH / view.side) ?? everyPoint.find(x, y, REACH / view.side);
  }

  function read(event: MouseEvent): void {
    const point = pointAt(event);
    if (point) mapView.read(point);
  }
</script>

<div class="map" bind:clientWidth={width} bind:clientHeight={height}>
  <!-- svelte-ignore a11y_no_interactive_element_to_noninteractive_role -->
  <canvas
    role="img"
    aria-label="Map of {count(map.points.length, 'document')} in {count(map.clusters.length, 'cluster')}"
    tabindex="0"
    class={{ hovered }}
    onpointermove={(event) => (hovered = event.buttons ? undefined : pointAt(event))}
    onpointerleave={() => (hovered = undefined)}
    onclick={read}
    onkeydown={(event) => steering.press(event)}
    {@attach steering.attach}
    {@attach keepPainted}
  ></canvas>
  <MapLabels clusters={anchored(map.clusters, map.points)} {view} />
  {#if hovered}<MapTip point={hovered} clusters={map.clusters} {view} />{/if}
  <div class="tools">
    <IconButton icon={PlusIcon} label="Zoom in on the map" onclick={() => steering.zoomBy(1)} />
    <IconButton icon={MinusIcon} label="Zoom out of the map" onclick={() => steering.zoomBy(-1)} />
    <IconButton icon={MaximizeIcon} label="Show the whole map" onclick={() => steering.show(WHOLE)} />
  </div>
</div>

<style>
  .map {
    position: relative;
    grid-area: map;
    overflow: hidden;
  }
  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
    cursor: grab;
  }
  .hovered {
    cursor: pointer;
  }
  .tools {
    position: absolute;
    right: var(--space-1);
    bottom: var(--space-1);
    border: var(--hairline);
    border-radius: var(--radius);
    background: var(--ground);
  }
</style>
