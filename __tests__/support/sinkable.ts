/** A function in which machine-sink moves a multiplication by `factor` from bb.0 to bb.1. */
export function sinkable(name, factor = 3) {
  return `---
name: ${name}
tracksRegLiveness: true
body: |
  bb.0:
    successors: %bb.1, %bb.2
    liveins: $rdi
    %0:gr64 = COPY $rdi
    %1:gr64 = IMUL64rri32 %0, ${factor}, implicit-def dead $eflags
    TEST64rr %0, %0, implicit-def $eflags
    JCC_1 %bb.2, 4, implicit $eflags

  bb.1:
    $rax = COPY %1
    RET 0, $rax

  bb.2:
    RET 0
...
`;
}

/** For each function of a file, whether its multiplication has moved. */
export function sunk(text) {
  return text
    .split(/^name:/m)
    .slice(1)
    .map((fn) => fn.indexOf('IMUL') > fn.indexOf('bb.1:'));
}

/** The source of a plugin named `local` that answers `sink` with an expression. */
export function pluginSource(answer, { top = '', fields = '' } = {}) {
  return `import { definePlugin } from 'mirpipe';
${top}
export default definePlugin({
  name: 'local',${fields}
  apply(pipeline) {
    pipeline.decision('machine-sink', 'sink').tap('local', (verdict, context) => ${answer});
  },
});
`;
}
