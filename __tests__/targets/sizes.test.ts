import { bytesOf } from 'mirpipe/codegen';
import { mirFile, withFunction } from '../support/mir';

async function measure(line, config) {
  const text = mirFile(`bb.0:\n  ${line}`, { header: 'tracksRegLiveness: false\n' });
  return (await withFunction(text, ({ entry }) => bytesOf(entry.first), config)).value;
}

const FLAGS = 'implicit-def $eflags';

// The sizes are those of llvm-mc.
test.each([
  ['$eax = COPY $ecx', 2],
  ['$r8d = COPY $ecx', 3],
  ['$rax = COPY $rcx', 3],
  ['$xmm8 = COPY $xmm0', 4],
  ['$sil = MOV8ri 1', 3],
  [`$ecx = MOV32r0 ${FLAGS}`, 2],
  [`$ecx = ADD32ri $ecx, 127, ${FLAGS}`, 3],
  [`$ecx = ADD32ri $ecx, 128, ${FLAGS}`, 6],
  [`$eax = ADD32ri $eax, 128, ${FLAGS}`, 5],
  [`$rcx = SHL64ri $rcx, 1, ${FLAGS}`, 3],
  ['$eax = MOV32rm $rbx, 1, $noreg, 0, $noreg', 2],
  ['$eax = MOV32rm $rbp, 1, $noreg, 0, $noreg', 3],
  ['$eax = MOV32rm $r12, 1, $noreg, 200, $noreg', 8],
  ['$eax = MOV32rm $noreg, 4, $rcx, 8, $noreg', 7],
  ['MOV16mi $rip, 1, $noreg, 0, $noreg, 7', 9],
  ['$xmm0 = VPSHUFBrr $xmm1, $xmm2', 5],
  ['$eax = KILL $rax', 0],
])('x86-64 encodes %s in %i bytes', async (line, bytes) => {
  expect(await measure(line, { mtriple: 'x86_64', mattr: '+avx' })).toBe(bytes);
});

test.each([
  ['$x10 = AND $x11, $x10', 2],
  ['$x10 = SUB $x11, $x10', 4],
  ['$x16 = AND $x16, $x10', 4],
  ['$x16 = ADD $x16, $x28', 2],
  ['$x10 = ADDI $x10, 31', 2],
  ['$x10 = ADDI $x10, 32', 4],
  ['$x10 = ADDI $x2, 1020', 2],
  ['$x10 = LD $x9, 248', 2],
  ['$x10 = LD $x9, 256', 4],
  ['$x28 = LD $x2, 504', 2],
  ['$x10 = LUI target-flags(riscv-hi) &g', 4],
  ['PseudoCALL &g, csr_ilp32_lp64', 8],
])('rv64gc encodes %s in %i bytes', async (line, bytes) => {
  expect(await measure(line, { mtriple: 'riscv64', mattr: '+c' })).toBe(bytes);
  expect(await measure(line, { mtriple: 'riscv64' })).toBe(Math.max(4, bytes));
});

test.each([
  ['$w0 = MOVi32imm -2', 4],
  ['$w0 = MOVi32imm 1431655765', 4],
  ['$w0 = MOVi32imm 305419896', 8],
  ['$x0 = MOVi64imm 1311768467463790320', 16],
])('AArch64 expands %s to %i bytes', async (line, bytes) => {
  expect(await measure(line, { mtriple: 'aarch64' })).toBe(bytes);
});
