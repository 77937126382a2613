import Ajv from 'ajv';

export function createAjv(keepsSource = false): Ajv {
  // The schemas are small and trusted, and checking them against the meta-schema would triple the time.
  return new Ajv({
    verbose: true,
    strict: false,
    meta: false,
    validateSchema: false,
    code: { optimize: false, source: keepsSource },
  });
}
