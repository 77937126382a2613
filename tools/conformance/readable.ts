import { readFileSync, writeFileSync } from 'node:fs';

const RESPELLINGS: readonly [RegExp, string][] = [
  // ARM's constant pools
  [/(?<=value: +')ptr (@[^' ]+)'/g, "ptr getelementptr (i8, ptr $1, i32 0)'"],
  // ARM's arithmetic with carry, when it sets no flags
  [
    /(= .*\b(?:t2)?(?:ADC|SBC|RSC)r\w+ (?!.*def (?:dead )?\$cpsr).*?)(?=, debug-location|$)/gm,
    '$1, implicit-def $$cpsr',
  ],
  // AArch64's call frame information
  [/(CFI_INSTRUCTION \w+ )<mcsymbol >/g, '$1'],
  // Hexagon's tail calls
  [/(J2_jump [@&](?!.*implicit-def \$pc).*?)(?=, debug-location|$)/gm, '$1, implicit-def $$pc'],
  // Hexagon's traps
  [/ :: \(volatile load \(s64\) from custom "MisalignedCrash", align 1\)/g, ''],
  // AMDGPU's scavenging slot, once the frame is laid out
  [/(isCalleeSavedInfoValid: true\n(?:(?!body:).*\n)*?) +scavengeFI:.*\n/g, '$1'],
];

/** Respells what llc prints but cannot read back, without mirpipe's help, so that llc can be the reference. */
export function makeReadable(file: string): void {
  // LLVM 19 reads a vector of zeros only element by element.
  const text = readFileSync(file, 'latin1').replace(
    /(?<=value: +'<(\d+) x (\w+)> )zeroinitializer/g,
    (_, count, type) => `<${`, ${type} zeroinitializer`.repeat(count).slice(2)}>`,
  );
  writeFileSync(
    file,
    RESPELLINGS.reduce((result, [from, to]) => result.replace(from, to), text),
    'latin1',
  );
}
