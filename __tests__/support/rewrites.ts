import { dedent, mirFile, runPasses } from './mir';

/** The lines of a function's body, without the lists of successors that the printer adds. */
function linesOf(body) {
  return body
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => !/^($|successors:|\.\.\.)/.test(line));
}

/** Assertions about what a pass makes of a function's body. Each gives back the pass's report. */
export function expectationsOf(pass, defaults = {}) {
  async function run(body, config) {
    const { header, ir, ...rest } = { ...defaults, ...config };
    return runPasses(pass, mirFile(dedent(body), { header, ir }), rest);
  }
  return {
    async rewrites(before, after, { verdict = 'same', ...config } = {}) {
      const { text, report } = await run(before, config);
      expect(linesOf(text.slice(text.lastIndexOf('\nbody:'))).slice(1)).toEqual(linesOf(after));
      if (report.check) expect(report.check).toMatchObject({ verdict });
      return report;
    },
    async keeps(body, config = {}) {
      const { report } = await run(body, config);
      expect(report.changed).toBe(false);
      return report;
    },
  };
}
