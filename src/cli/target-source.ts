export interface PluginOutline {
  readonly name: string;
  readonly architectures: readonly string[];
  /** The built-in target whose rules it takes. */
  readonly base: string | undefined;
}

/** The `index.ts` of an extracted target. It is the user's to edit. */
export function pluginSource({ name, architectures, base }: PluginOutline): string {
  const pattern = architectures.map((architecture) => architecture.replaceAll('.', '\\.')).join('|');
  const [imports, setUp, served, rules] = base
    ? [
        'definePlugin',
        `const base = pipeline.targets.get('${base}');\n    `,
        'base.architectures',
        '...(await base.load()),',
      ]
    : [
        'definePlugin, inferredRegisterRules',
        '',
        `/^(${pattern})$/`,
        'mode: ({ architecture }) => architecture,\n        registers: inferredRegisterRules,',
      ];
  return `// Made by 'mirpipe target extract'. Running it again replaces tables.json and keeps this file.
// docs/targets.md lists the rules that can be added to what \`load\` returns.

import path from 'node:path';
import { ${imports}, readTables } from 'mirpipe';

export default definePlugin({
  name: '${name}',
  isStateless: true,
  apply(pipeline) {
    ${setUp}pipeline.addTarget({
      name: '${name}',
      description: 'Extracted from LLVM for ${base ?? architectures.join(', ')}',
      architectures: ${served},
      load: async () => ({
        ${rules}
        tables: readTables(path.join(__dirname, 'tables.json')),
      }),
    });
  },
});
`;
}
