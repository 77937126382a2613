import { mergeAssembly } from '../../src/llvm/merge-assembly';
import { SplitModule } from '../../src/llvm/split-module';

const MODULE = `$inline = comdat any
@.str = private unnamed_addr constant [22 x i8] c"@.str, comdat, @hidden", align 1
@count = internal global i32 0, align 4
@limit = weak dso_local constant i32 3, comdat($inline), align 4
@steps = internal constant [1 x ptr] [ptr blockaddress(@catches, %next)], align 8
@outside = external global i32
@llvm.global_ctors = appending global [0 x ptr] zeroinitializer
@twin = dso_local unnamed_addr alias void (), ptr @catches
@total = alias i32, ptr @count

define internal void @catches() #0 personality ptr @personality {
entry:
  br label %next

next:
  call void @inline(ptr @.str)
  ret void
}

define linkonce_odr dso_local void @inline(ptr %text) #0 comdat align 2 {
entry:
  store ptr @.str, ptr %text
  ret void
}
`;

describe('splitting a module', () => {
  const split = new SplitModule(MODULE, 'x86_64-linux-gnu', ['catches']);

  test('aliases and tables of block addresses stay with their function', () => {
    expect([...split.setAside].sort()).toEqual(['catches', 'steps', 'twin']);
  });

  test('the main half keeps all else, and the blocks that are referred to', () => {
    expect(split.half('main')).toBe(
      MODULE.replace('define internal', 'define available_externally dso_local')
        .replace('@steps = internal', '@steps = available_externally dso_local')
        .replace(/@twin.*/, 'declare dso_local void @twin()'),
    );
  });

  test.each([
    '@".L.str" = available_externally dso_local unnamed_addr constant [22 x i8] c"@.str, comdat, @hidden", align 1',
    '@count = available_externally dso_local global i32 0, align 4',
    '@limit = available_externally dso_local externally_initialized constant i32 3, align 4',
    '@outside = external global i32\n\n@twin = dso_local unnamed_addr alias',
    '@total = external global i32',
    'define internal void @catches()',
    'call void @inline(ptr @".L.str")',
    'define available_externally dso_local void @inline(ptr %text) #0 align 2 {\n  unreachable\n}',
  ])('the other half has %j', (text) => expect(split.half('set-aside')).toContain(text));

  test('in a shared library, only local symbols are taken to be near', () => {
    const half = new SplitModule(`${MODULE}!0 = !{i32 8, !"PIC Level", i32 2}\n`, 'x86_64', ['catches']).half(
      'set-aside',
    );
    expect(half).toContain('define available_externally void @inline');
    expect(half).toContain('@count = available_externally dso_local');
  });

  test("Hexagon's local variables stay out of small data", () => {
    expect(new SplitModule(MODULE, 'hexagon', ['catches']).half('set-aside')).toContain(
      'i32 0, section ".data", align 4',
    );
  });
});

describe('merging assembly', () => {
  const lines = (...text) => `${text.join('\n')}\n`;

  test('labels that both halves define are renamed, outside strings', () => {
    const merged = mergeAssembly(
      lines('main:', '.LBB0_1:', '\tjmp\t.LBB0_1', '.L.str:'),
      lines(
        'other:',
        '.LBB0_1:',
        '\tmovl\t$.LBB0_1, %eax',
        '\tjmp\t.LBB0_10',
        '\tleaq\t.L.str(%rip)',
        '\t.asciz\t"\\" .LBB0_1"',
      ),
    );
    expect(merged).toBe(
      lines('main:', '.LBB0_1:', '\tjmp\t.LBB0_1', '.L.str:', '\t.text', 'other:', '.LBB0_1.aside:') +
        lines(
          '\tmovl\t$.LBB0_1.aside, %eax',
          '\tjmp\t.LBB0_10',
          '\tleaq\t.L.str(%rip)',
          '\t.asciz\t"\\" .LBB0_1"',
        ),
    );
  });

  test('the second unit finds its own abbreviations', () => {
    const unit = lines('\t.section\t.debug_abbrev,"",@progbits', '\t.long\t.debug_abbrev');
    expect(mergeAssembly(unit, unit)).toBe(
      unit +
        lines(
          '\t.text',
          '\t.section\t.debug_abbrev,"",@progbits',
          '.L.debug_abbrev.aside:',
          '\t.long\t.L.debug_abbrev.aside',
        ),
    );
  });

  test('a half that needs only debug frames does not take the unwind tables from the other', () => {
    const merged = mergeAssembly(
      lines('\t.cfi_sections .debug_frame', '\t.cfi_startproc'),
      lines('\t.cfi_startproc'),
    );
    expect(merged.match(/.*cfi_sections.*/g)).toEqual(['\t.cfi_sections .debug_frame, .eh_frame']);
  });

  test('module assembly appears once', () => {
    const half = lines(
      '\t# Start of file scope inline assembly',
      'by_hand:',
      '\t# End of file scope inline assembly',
    );
    expect(mergeAssembly(half, half).match(/by_hand/g)).toHaveLength(1);
  });

  test("the second unit's lines become a table of its own, ahead of the assembler's", () => {
    const unit = (...rows) =>
      lines(
        '\t.file\t0 "/src" "a.c"',
        '\t.file\t1 "/usr" "b.h" md5 0x1',
        ...rows,
        '.Lfunc_end0:',
        '.Lline_table_start0:',
      );
    const merged = mergeAssembly(
      unit('\t.loc\t0 3 0'),
      unit('\t.loc\t1 7 2 prologue_end # b.h:7:2', '\t.loc\t0 5 9 is_stmt 0'),
    );
    expect(merged.match(/\.loc.*|\.file\t0/g)).toEqual(['.file\t0', '.loc\t0 3 0']);
    expect(merged).toContain(lines('.asciz "b.h"', '.uleb128 1'));
    expect(merged.slice(merged.indexOf('.Lline_program.aside:\n')).split('\n').slice(1).join('; ')).toBe(
      '.byte 0, 9, 2; .8byte .Lline_row0.aside; .byte 3; .sleb128 6; .byte 10; .byte 5; .uleb128 2; .byte 1; ' +
        '.byte 2; .uleb128 .Lline_row1.aside-.Lline_row0.aside; .byte 6; .byte 4; .uleb128 0; .byte 3; .sleb128 -2; ' +
        '.byte 5; .uleb128 9; .byte 1; .byte 2; .uleb128 .Lfunc_end0.aside-.Lline_row1.aside; .byte 0, 1, 1; ' +
        '.Lline_end.aside:; .Lline_table_start0:; ',
    );
  });
});
