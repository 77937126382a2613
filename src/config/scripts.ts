import { existsSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import type { Jiti } from 'jiti';
import { getOrCreate } from '../support/collections';
import { MirpipeError, messageOf, UsageError } from '../support/errors';
import { NeverSettled, settled } from '../support/settle';
import { whereThrown } from '../support/stack';
import { createCompiler, SCRIPT_EXTENSIONS, transpile } from './transpile';

interface Module {
  exports: unknown;
  /** The files that it has asked for. */
  readonly imports: Set<string>;
  /** Present until its code has run to the end, and for good if that threw. */
  evaluation?: Promise<unknown>;
}

/** Gives the running copy of each public module, by the name that scripts import it by. */
export type ApiLoader = () => Promise<Record<string, unknown>>;

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/**
 * Loads a configuration, its plugins and what they import. Node's own loaders would keep each
 * module for good and tell nobody which files they read. Here a new `Scripts` starts afresh, and
 * `mirpipe` is the running copy in every kind of module. jiti resolves and transpiles.
 */
export class Scripts {
  /** What each file held when it was read; undefined for one that was looked for in vain. */
  private readonly contents = new Map<string, string | undefined>();
  private readonly modules = new Map<string, Module>();
  private knownCompiler: Jiti | undefined;
  private api: Record<string, unknown> = {};

  constructor(private readonly loadApi: ApiLoader) {}

  /** The files that were read. */
  get files(): string[] {
    return this.paths.filter((file) => this.contents.get(file) !== undefined);
  }

  /** Those, and the places where a new file would make a difference. */
  get paths(): string[] {
    return [...this.contents.keys()];
  }

  get isOutdated(): boolean {
    return this.paths.some((file) => readIfPresent(file) !== this.contents.get(file));
  }

  /** Reads a file, and notes that the configuration depends on it. */
  read(file: string): string | undefined {
    return getOrCreate(this.contents, file, readIfPresent);
  }

  /** The file that `specifier` means in the file `importer`. */
  resolve(specifier: string, importer: string): string {
    const url = this.compiler.esmResolve(specifier, { parentURL: importer, try: true });
    if (url && existsSync(fileURLToPath(url))) return fileURLToPath(url);
    if (/^\.\.?\//.test(specifier) || path.isAbsolute(specifier)) {
      const stem = path.resolve(path.dirname(importer), specifier).replace(/\.([cm]?[jt]s|json)$/, '');
      for (const extension of [...SCRIPT_EXTENSIONS, '.json']) {
        this.read(stem + extension);
        this.read(path.join(stem, `index${extension}`));
      }
    }
    const place = this.contents.has(importer) ? `, which ${path.relative('', importer)} asks for` : '';
    throw new UsageError(`cannot find '${specifier}'${place}`);
  }

  /** A module's default export, or all that it exports if it has none. */
  async importDefault(file: string): Promise<unknown> {
    this.api = await this.loadApi();
    try {
      const exported = (await settled(this.evaluate(file, true))) as { default?: unknown } | undefined;
      return await settled(exported?.default ?? exported);
    } catch (error) {
      if (error instanceof MirpipeError && !(error instanceof NeverSettled)) throw error;
      throw new UsageError(
        `cannot load ${path.relative('', file)}: ${messageOf(error)}${whereThrown(error)}`,
      );
    }
  }

  private get compiler(): Jiti {
    this.knownCompiler ??= createCompiler();
    return this.knownCompiler;
  }

  private import(specifier: string, importer: string, isAsync: boolean): unknown {
    if (Object.hasOwn(this.api, specifier)) return this.api[specifier];
    if (specifier.startsWith('node:') || builtinModules.includes(specifier)) return require(specifier);
    const file = this.resolve(specifier, importer);
    if (isLibrary(file)) return isAsync ? this.compiler.import(file) : this.compiler(file);
    this.modules.get(importer)?.imports.add(file);
    // In a cycle, one module has to make do with what the other has exported so far.
    return this.waitsFor(file, importer) ? this.modules.get(file)?.exports : this.evaluate(file, isAsync);
  }

  private waitsFor(file: string, other: string): boolean {
    const reached = new Set([file]);
    for (const next of reached) {
      const module = this.modules.get(next);
      if (module?.evaluation) for (const imported of module.imports) reached.add(imported);
    }
    return reached.has(other);
  }

  private evaluate(file: string, isAsync: boolean): unknown {
    const known = this.modules.get(file);
    if (known?.evaluation && !isAsync)
      throw new Error(`${path.relative('', file)} has not finished loading; use 'import', not 'require'`);
    if (known) return known.evaluation ?? known.exports;
    const source = this.read(file)?.replace(/^\uFEFF/, '');
    if (source === undefined) throw new UsageError(`cannot read ${path.relative('', file)}`);
    const module: Module = {
      exports: file.endsWith('.json') ? parseJson(file, source) : {},
      imports: new Set(),
    };
    this.modules.set(file, module);
    if (file.endsWith('.json')) return module.exports;

    const resolve = (specifier: string) => this.resolve(specifier, file);
    const scope = {
      module,
      exports: module.exports,
      require: Object.assign((specifier: string) => this.import(specifier, file, false), { resolve }),
      __filename: file,
      __dirname: path.dirname(file),
      // What jiti turns `import` and `import.meta.resolve` into.
      jitiImport: async (specifier: string) => this.import(specifier, file, true),
      jitiESMResolve: (specifier: string) => this.compiler.esmResolve(specifier, file),
    };
    const code = transpile(this.compiler, file, source, isAsync);
    const body = `return (${isAsync ? 'async ' : ''}function () {${code}\n}).call(exports)`;
    const finished = compileFunction(body, Object.keys(scope), { filename: file })(...Object.values(scope));
    if (!isAsync) return module.exports;
    module.evaluation = finished.then(() => {
      module.evaluation = undefined;
      return module.exports;
    });
    return module.evaluation;
  }
}

/** An installed package that has nothing to do with mirpipe, which Node can load as usual. */
function isLibrary(file: string): boolean {
  const folder = PACKAGE_FOLDER.exec(file)?.[0];
  if (file.endsWith('.node')) return true;
  return folder !== undefined && !readIfPresent(path.join(folder, 'package.json'))?.includes('mirpipe');
}

function parseJson(file: string, source: string): unknown {
  try {
    return JSON.parse(source);
  } catch (error) {
    throw new UsageError(`cannot load ${path.relative('', file)}: ${messageOf(error)}`);
  }
}

function readIfPresent(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}
