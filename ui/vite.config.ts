import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  plugins: [svelte()],
  // The web views that Tauri uses are at least as new as these.
  build: { target: ['safari16', 'chrome110'] },
  server: { strictPort: true, fs: { allow: ['.', '../icons'] } },
  // Svelte's server build, which Node would pick, has no reactivity.
  resolve: mode === 'test' ? { conditions: ['browser'] } : {},
  test: { environment: 'jsdom', pool: 'threads', setupFiles: 'src/testing/locale.ts' },
}));
