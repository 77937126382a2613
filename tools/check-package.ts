// Installs mirpipe in empty folders, from its tarball and from its git repository, and follows the
// docs' first steps in each. It needs the npm registry. The git install is of the last commit.

import { pathToFileURL } from 'node:url';
import { quoteForShell } from '../src/support/shell';
import { type Project, runCases } from './conformance/project';
import { ROOT } from './conformance/shell';

const INSTALL = 'npm install --save-dev --no-audit --no-fund --prefer-offline';

function install(project: Project, source: string): void {
  // Without one, npm would install in whichever folder above has one.
  project.write('package.json', '{}');
  // The command must be the installed one, and not this repository's.
  project.sh(`rm -r bin; ${INSTALL} ${source}`);
  project.sh('npx --no mirpipe init --plugin my-heuristic; npx --no mirpipe run');
  if (project.read('mir/lookup.mir') === project.read('build/mir/lookup.mir'))
    throw new Error('the run changed nothing');
}

runCases({
  'from the tarball'(project) {
    project.sh('npm pack --silent "$ROOT"');
    install(project, './mirpipe-*.tgz');
    project.sh(`${INSTALL} jest typescript; npx --no jest; npx --no tsc`);
  },
  'from git': (project) => install(project, quoteForShell(`git+${pathToFileURL(ROOT)}`)),
});
