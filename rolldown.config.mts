import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { defineConfig, type Plugin } from 'rolldown';
import configSchema from './config-schema.json' with { type: 'json' };
import manifest from './package.json' with { type: 'json' };
import { createAjv } from './src/config/ajv';
import { CACHE_SUFFIX, createCache } from './src/support/code-cache';

/** Every run loads these, and Node takes several times longer over their many files than over a bundle. */
const BUNDLED = ['commander', 'cosmiconfig', 'tapable', 'picocolors', 'ajv'];
/** Many runs need these. Each is a chunk of its own, which `require` loads when it is first called. */
const ON_DEMAND = ['js-yaml'];
/** Published only as ES modules, which Node 22 cannot `require` before 22.12. */
const ES_MODULES = ['chokidar'];
const external = [
  ...Object.keys(manifest.dependencies).filter(
    (name) => ![...BUNDLED, ...ON_DEMAND, ...ES_MODULES].includes(name),
  ),
  'typescript',
];

const requireOnDemand: Plugin = {
  name: 'require-on-demand',
  resolveId: (name, importer) =>
    importer && ON_DEMAND.includes(name) ? { id: `./${name}.js`, external: true } : null,
};

/** Bundled libraries import these parts of Node for features that mirpipe does not use. */
const UNUSED_BUILT_INS = ['node:child_process', 'crypto'];

const deferBuiltIns: Plugin = {
  name: 'defer-built-ins',
  resolveId: (name, importer) =>
    UNUSED_BUILT_INS.includes(name) && importer?.includes('node_modules') ? `\0deferred:${name}` : null,
  load(id) {
    const name = /^\0deferred:(.*)/.exec(id)?.[1];
    return name && `module.exports = new Proxy({}, { get: (_, key) => require('${name}')[key] });`;
  },
};

/**
 * What every run of passes executes, with all that it imports. It is one chunk because a call into
 * another goes through a getter.
 */
const CORE = /[\\/](src[\\/]api[\\/](index|modules)|plugins[\\/]index|src[\\/]cli[\\/]run)\.ts$/;

const storeBytecode: Plugin = {
  name: 'store-bytecode',
  buildStart: () => rmSync('dist/chunks', { recursive: true, force: true }),
  writeBundle(_, bundle) {
    for (const name of Object.keys(bundle).filter((file) => file.startsWith('chunks/'))) {
      const file = path.resolve('dist', name);
      // V8 would otherwise leave each function to be compiled when it is first called.
      setFlagsFromString('--no-lazy');
      const cache = createCache(file, () => setFlagsFromString('--lazy'));
      writeFileSync(file + CACHE_SUFFIX, cache);
    }
  },
};

const compileSchema: Plugin = {
  name: 'compile-schema',
  load(id) {
    if (id !== path.resolve('src/config/config-validator.ts')) return undefined;
    const ajv = createAjv(true);
    return { code: standaloneCode(ajv, ajv.compile(configSchema)), moduleType: 'js' };
  },
};

const library = defineConfig({
  input: {
    cli: 'src/cli/bin.ts',
    index: 'src/api/index.ts',
    codegen: 'src/codegen.ts',
    target: 'src/target.ts',
    testing: 'src/testing/index.ts',
    jest: 'src/testing/jest-transform.ts',
    worker: 'src/api/worker.ts',
    solver: 'src/check/arithmetic/solver-thread.ts',
    ...Object.fromEntries(ON_DEMAND.map((name) => [`chunks/${name}`, name])),
  },
  platform: 'node',
  external,
  plugins: [requireOnDemand, deferBuiltIns, compileSchema, storeBytecode],
  // CommonJS starts faster than ES modules do, and jest loads it with no flags.
  output: {
    dir: 'dist',
    format: 'cjs',
    comments: { jsdoc: false },
    dynamicImportInCjs: false,
    chunkFileNames: 'chunks/[name].js',
    codeSplitting: {
      groups: [
        { name: 'commander', test: /[\\/]commander[\\/]/ },
        { name: 'core', test: CORE },
      ],
    },
  },
});

/** The HTML report's script, with its styles and its layout library. */
const reportPage = defineConfig({
  input: 'plugins/reporters/html/page/main.ts',
  platform: 'browser',
  moduleTypes: { '.css': 'text' },
  output: {
    file: 'dist/report-page.js',
    format: 'iife',
    minify: true,
    postBanner: readFileSync('node_modules/@dagrejs/dagre/LICENSE', 'utf8')
      .replace(/^/, '/* dagre:\n')
      .concat('*/'),
  },
});

export default [library, reportPage];
