import type { OptionsSchema } from 'mirpipe';

export interface OutputOptions {
  file: string;
}

/** The option of every reporter that writes a file. */
export function outputOption(file: string): OptionsSchema<OutputOptions> {
  return {
    file: { type: 'string', default: file, description: "Where the report goes; '-' is standard output" },
  };
}
