// The build replaces this module with the code that ajv generates, so that loading a
// configuration does not load ajv.

import configSchema from '../../config-schema.json';
import { createAjv } from './ajv';

export default createAjv().compile(configSchema);
