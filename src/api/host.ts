import { Origin } from '../config/origin';
import type { Host } from '../session/session';

/** The built-in plugins and the public modules. Neither is loaded until it is needed. */
export const host: Host = {
  loadBuiltIns: async () => (await import('../../plugins')).builtInPlugins,
  createOrigin: () => new Origin(async () => (await import('./modules')).publicModules),
};
