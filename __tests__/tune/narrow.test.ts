import { narrow } from '../../src/llvm/narrow';
import { MirFile } from '../../src/mir/file';
import { Source } from '../../src/support/source';
import { sinkable } from '../support/sinkable';

const MIR = `--- |
  @twin = alias void (), ptr @dropped
  define internal void @kept() {
    call void @dropped()
    ret void
  }
  define internal fastcc void @dropped() cold {
    ret void
  }
  define private void @secret() {
    ret void
  }
...
${['kept', 'dropped', 'secret'].map((name) => sinkable(name)).join('')}`;

test('a function that is dropped keeps its signature, and a private one stays', () => {
  const narrowed = narrow(new Source('a.mir', Buffer.from(MIR)), 'x86_64-linux-gnu', new Set(['kept']));
  expect(new MirFile(narrowed).functions.map(({ name }) => name)).toEqual(['kept', 'secret']);
  expect(narrowed.text).toContain(
    '  define available_externally dso_local fastcc void @dropped() cold {\n    unreachable',
  );
  expect(narrowed.text).toContain('  declare void @twin()');
  expect(narrowed.text).toContain(sinkable('kept'));
});
