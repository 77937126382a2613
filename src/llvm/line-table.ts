// An assembler makes one line table from a file's `.loc` directives, but each compile unit needs its
// own. This turns one unit's directives into labels, and writes its table out as data.

import { RISCV } from '../session/hazards/targets';

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
const FILE = new RegExp(String.raw`^\t\.file\t(\d+) (${STRING})(?: (${STRING}))?.*\n`, 'gm');
/** A row of the table, or the end of a function or of one of its sections. */
const ROW_OR_END = /^\t\.loc\t(\d+) (\d+) (\d+)((?: \w+)*).*|^(\.L(?:func_end|BB_END)[\w.]+):/gm;

const Opcode = {
  extended: 0,
  copy: 1,
  advancePc: 2,
  advanceLine: 3,
  setFile: 4,
  setColumn: 5,
  negateStatement: 6,
  fixedAdvancePc: 9,
  setPrologueEnd: 10,
  setEpilogueBegin: 11,
} as const;
const Extended = { endSequence: 1, setAddress: 2 } as const;
/** The least instruction length, operations per instruction, `is_stmt`, the special opcodes, and each opcode's operands. */
const MACHINE = '.byte 1, 1, 1, -5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1';

export interface DetachedLines {
  /** The assembly without `.loc` and numbered `.file` directives. */
  readonly code: string;
  /** The directives of the table, for `.debug_line`. */
  readonly table: string;
}

/** `assembly` has llc's comments. */
export function detachLines(assembly: string, triple: string): DetachedLines {
  const addressBytes = Number(/(\d)\s.*Address Size \(in bytes\)/.exec(assembly)?.[1] ?? 8);
  const program = new LineProgram(addressBytes, RISCV.test(triple));
  const code = assembly.replace(FILE, '').replace(ROW_OR_END, (text, file, line, column, options, end) => {
    if (end === undefined) return `${program.addRow(Number(file), Number(line), Number(column), options)}:`;
    program.endSequence(end);
    return text;
  });
  const files = Array.from(assembly.matchAll(FILE), ([, number, first, second]) => ({
    number: Number(number),
    folder: second && first,
    name: second ?? first,
  })).sort((first, second) => first.number - second.number);
  // Only DWARF 5 has a file 0.
  const isVersion5 = files[0]?.number === 0;
  const table = [
    '.4byte .Lline_end.aside-.Lline_version.aside',
    '.Lline_version.aside:',
    isVersion5 ? `.2byte 5\n.byte ${addressBytes}, 0` : '.2byte 4',
    '.4byte .Lline_program.aside-.Lline_header.aside',
    '.Lline_header.aside:',
    MACHINE,
    ...listFiles(files, isVersion5),
    '.Lline_program.aside:',
  ];
  return { code, table: `${table.concat(program.directives).join('\n')}\n.Lline_end.aside:\n` };
}

function listFiles(
  files: readonly { folder: string | undefined; name: string }[],
  isVersion5: boolean,
): string[] {
  // Folder 0 is that of the compilation, which DWARF 4 leaves out.
  const folders = [
    ...new Set([
      isVersion5 ? (files[0].folder ?? '""') : undefined,
      ...files.flatMap(({ folder }) => folder ?? []),
    ]),
  ];
  const folderList = folders.flatMap((folder) => (folder ? `.asciz ${folder}` : []));
  const fileList = files.map(
    ({ folder, name }) =>
      `.asciz ${name}\n.uleb128 ${Math.max(0, folders.indexOf(folder))}${isVersion5 ? '' : '\n.byte 0, 0'}`,
  );
  if (!isVersion5) return [...folderList, '.byte 0', ...fileList, '.byte 0'];
  // A folder is a path as a string; a file is that and a folder's number.
  return [
    '.byte 1, 1, 8',
    `.uleb128 ${folders.length}`,
    ...folderList,
    '.byte 2, 1, 8, 2, 15',
    `.uleb128 ${files.length}`,
    ...fileList,
  ];
}

class LineProgram {
  readonly directives: string[] = [];
  private rowCount = 0;
  /** The last row of the open sequence. */
  private last: { label: string; file: number; line: number; isStatement: boolean } | undefined;
  /** `.loc` states it only when it changes. */
  private isStatement = true;

  constructor(
    private readonly addressBytes: number,
    /** Whether the linker may shorten code, and so must be able to patch each distance in place. */
    private readonly isRelaxed: boolean,
  ) {}

  /** Returns the label to put where the row applies. */
  addRow(file: number, line: number, column: number, options: string): string {
    const { directives } = this;
    const label = `.Lline_row${this.rowCount++}.aside`;
    const last = this.last ?? { file: 1, line: 1, isStatement: true };
    this.advanceTo(label);
    if (options.includes('is_stmt')) this.isStatement = options.includes('is_stmt 1');
    if (this.isStatement !== last.isStatement) directives.push(`.byte ${Opcode.negateStatement}`);
    if (file !== last.file) directives.push(`.byte ${Opcode.setFile}\n.uleb128 ${file}`);
    if (line !== last.line) directives.push(`.byte ${Opcode.advanceLine}\n.sleb128 ${line - last.line}`);
    if (options.includes('prologue_end')) directives.push(`.byte ${Opcode.setPrologueEnd}`);
    if (options.includes('epilogue_begin')) directives.push(`.byte ${Opcode.setEpilogueBegin}`);
    directives.push(`.byte ${Opcode.setColumn}\n.uleb128 ${column}\n.byte ${Opcode.copy}`);
    this.last = { label, file, line, isStatement: this.isStatement };
    return label;
  }

  endSequence(label: string): void {
    if (!this.last) return;
    this.advanceTo(label);
    this.directives.push(`.byte ${Opcode.extended}, 1, ${Extended.endSequence}`);
    this.last = undefined;
  }

  private advanceTo(label: string): void {
    const { last, addressBytes, directives } = this;
    if (!last)
      directives.push(
        `.byte ${Opcode.extended}, ${addressBytes + 1}, ${Extended.setAddress}\n.${addressBytes}byte ${label}`,
      );
    else if (this.isRelaxed) directives.push(`.byte ${Opcode.fixedAdvancePc}\n.2byte ${label}-${last.label}`);
    else directives.push(`.byte ${Opcode.advancePc}\n.uleb128 ${label}-${last.label}`);
  }
}
