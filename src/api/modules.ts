import * as codegen from '../codegen';
import * as target from '../target';
import * as mirpipe from './index';

/** What configurations and plugins get when they import these names. */
export const publicModules = { mirpipe, 'mirpipe/codegen': codegen, 'mirpipe/target': target };
