import { readFileSync } from 'node:fs';
import path from 'node:path';
import { project, ROOT } from './support/cli';

const MODULES = { mirpipe: 'index', 'mirpipe/codegen': 'codegen', 'mirpipe/target': 'target' };
const exportsOf = (name) => Object.keys(require(path.join(ROOT, 'dist', MODULES[name]))).sort();

/** The names in the last column of the module's table. */
function documented(name) {
  const sections = readFileSync(path.join(ROOT, 'docs/api.md'), 'utf8').split(/^## /m);
  const section = sections.find((text) => text.startsWith(`\`${name}\``));
  const cells = section.match(/[^|\n]*\|$/gm).join();
  return cells.match(/(?<=`)\w+(?=`)/g).sort();
}

test('mirpipe exports these values, and no others', () => {
  const names = `
    Builder Effect Instr LiveUnits MirpipeError SourceError UsageError Webs addIncoming addIrPhi aliasing
    blockOperand check choice compile conventionOf createPhi cycles dataFlow defOf defineAnalysis
    defineConfig definePass definePeephole definePlugin disjointRanges dominators exec exitOf forgetDebugUses frameBlocks
    frequencies hasEffect immediate incomingOf inferredRegisterRules liveIntervals loadConfig makeUndefined match mir
    needsFramePointer onlyComputes opposites ordering ordinaryBranches physicalRegisters pooledConstant
    postDominators preservedBy pressure quantity readTables realignsStack recomputeLiveIns
    recomputeLivenessFlags removeIncoming repairSsa replaceIncoming reservesFramePointer retarget rule run
    setExit splitEdge splitIrPredecessors transform tune updateLiveness useOf valueFrom valueOperand yesOrNo`;
  expect(exportsOf('mirpipe')).toEqual(names.trim().split(/\s+/));
  expect(exportsOf('mirpipe').length).toBeLessThanOrEqual(75);
});

test.each(Object.keys(MODULES))('docs/api.md lists exactly what %s exports', (name) => {
  expect(documented(name)).toEqual(exportsOf(name));
});

test('a plugin gets the running copy of each module, in a project that has not installed it', () => {
  const { mirpipe } = project({
    'mine.ts': `
      import { definePlugin } from 'mirpipe';
      import { verify } from 'mirpipe/codegen';
      import { hasSwiftError } from 'mirpipe/target';
      export default definePlugin({
        name: 'mine',
        apply: ({ hooks }) => hooks.beforeFunction.tap('mine', ({ fn }) => console.log(fn.name, verify(fn), hasSwiftError(fn))),
      });`,
  });
  const { status, stdout } = mirpipe(['run', path.join(ROOT, 'examples/lookup.mir'), '--plugin', 'mine.ts']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('lookup [] false')]);
});
