import { defineConfig } from 'rolldown';
import manifest from './package.json' with { type: 'json' };

/** Every run loads these, and Node takes several times longer over their many files than over a bundle. */
const BUNDLED = ['commander', 'cosmiconfig', 'tapable', 'write-file-atomic', 'ajv'];
const external = [
  ...Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
  'typescript',
];

export default defineConfig({
  input: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
  platform: 'node',
  external,
  // CommonJS starts faster than ES modules do, and jest loads it with no flags.
  output: { dir: 'dist', format: 'cjs', dynamicImportInCjs: false, chunkFileNames: 'chunks/[name].js' },
});
