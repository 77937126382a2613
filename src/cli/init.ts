import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_NAMES } from '../config/load';
import { UsageError } from '../support/errors';
import { packagePath } from '../support/package-root';

/** The examples that a new plugin starts as, each with an input that it changes. */
const TEMPLATES = {
  plugin: { folder: 'heuristic', name: 'keep-loads-early', input: 'heuristic/loads.mir' },
  pass: { folder: 'peephole', name: 'multiply-to-shift', input: 'peephole/hash.mir' },
};
type Template = (typeof TEMPLATES)[keyof typeof TEMPLATES];

const JEST_CONFIG = { transform: { '\\.[cm]?ts$': 'mirpipe/jest' } };
const TYPESCRIPT_CONFIG = {
  compilerOptions: { target: 'es2023', module: 'preserve', strict: true, skipLibCheck: true, noEmit: true },
};

/** Writes the files that are missing, and never changes one that is there. */
export function initCommand(flags: { plugin?: string | true; pass?: string | true }): number {
  if (flags.plugin !== undefined && flags.pass !== undefined)
    throw new UsageError('give --plugin or --pass, not both');
  const template = TEMPLATES[flags.pass === undefined ? 'plugin' : 'pass'];
  const given = flags.plugin ?? flags.pass;
  const plugin = given === true ? template.name : given;
  if (plugin !== undefined && !/^[a-z][a-z\d]*([-_][a-z\d]+)*$/i.test(plugin))
    throw new UsageError(
      `'${plugin}' cannot name a plugin; use letters, digits and hyphens, as in '${template.name}'`,
    );
  const existing =
    CONFIG_NAMES.find((name) => existsSync(name)) ?? (manifestHas('mirpipe') && 'package.json');
  if (existing && plugin === undefined) throw new UsageError(`${existing} already configures mirpipe`);

  const files = new Map(plugin === undefined ? [] : pluginFiles(plugin, template));
  const taken = [...files.keys()].find((file) => existsSync(file));
  if (taken) throw new UsageError(`${taken} already exists`);
  if (!existing) files.set('mirpipe.config.ts', printConfig(plugin));
  if (!existing && !existsSync('mir'))
    for (const input of ['lookup.mir', ...(plugin === undefined ? [] : [template.input])])
      files.set(`mir/${path.basename(input)}`, readExample(input));
  for (const [file, content] of files) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content, { flag: 'wx' });
    console.log(`wrote ${file}`);
  }

  console.log('\nNext:');
  if (existing) console.log(`  add './${plugin}.ts' to 'plugins' in ${existing}`);
  console.log('  npx mirpipe watch');
  if (plugin !== undefined) console.log('  npm install --save-dev jest && npx jest');
  return 0;
}

function pluginFiles(name: string, template: Template): [file: string, content: string][] {
  const copy = (suffix: string): [string, string] => [
    name + suffix,
    readExample(`${template.folder}/${template.name}${suffix}`).replaceAll(template.name, name),
  ];
  const files = [copy('.ts'), copy('.test.ts')];
  const hasJest = ['js', 'ts', 'mjs', 'mts', 'cjs', 'cts', 'json'].some((type) =>
    existsSync(`jest.config.${type}`),
  );
  if (!hasJest && !manifestHas('jest')) files.push(['jest.config.json', printJson(JEST_CONFIG)]);
  if (!existsSync('tsconfig.json')) files.push(['tsconfig.json', printJson(TYPESCRIPT_CONFIG)]);
  return files;
}

function printConfig(plugin: string | undefined): string {
  return `import { defineConfig } from 'mirpipe';

export default defineConfig({
  // Write your own with: llc -O2 -stop-before=machine-sink file.ll -o mir/file.mir
  input: ['mir/**/*.mir'],
  outDir: 'build/mir',
  presets: ['llvm'],
  plugins: [${plugin === undefined ? '' : `'./${plugin}.ts'`}],
  reporters: ['summary'],
});
`;
}

function manifestHas(key: string): boolean {
  try {
    return key in JSON.parse(readFileSync('package.json', 'utf8'));
  } catch {
    return false;
  }
}

function readExample(file: string): string {
  return readFileSync(packagePath('examples', file), 'utf8');
}

function printJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
