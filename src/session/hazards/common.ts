import { beforeFrame, calls, type Hazard, mentions } from './hazard';

export const LANDING_PADS: Hazard = {
  reason: 'it has landing pads, and exception tables are not in MIR',
  inIr: (fn) => fn.has('personality') && /= (landingpad|catchswitch|cleanuppad) /.test(fn.text),
};

export const COMMON_HAZARDS: readonly Hazard[] = [
  LANDING_PADS,
  {
    reason:
      'it pushes arguments for a call that has a landing pad, and llc cannot print their unwind directive',
    inMir: ({ ir, body }) =>
      ir?.has('personality') === true && body.includes('<unserializable cfi directive>'),
  },
  {
    reason: 'it has an `asm goto`, and MIR does not say that the labels must be kept',
    inIr: (fn) => mentions(fn, 'callbr '),
  },
  {
    reason: 'it has a stack protector, and MIR does not say which buffers belong next to the guard',
    affects: beforeFrame,
    inMir: ({ header }) => /stackProtector: +'%/.test(header.text('frameInfo')),
  },
  {
    reason: 'its calling convention keeps state that is not in MIR',
    inIr: (fn) =>
      /\b(tailcc|swifttailcc|cxx_fast_tlscc|swiftasync)\b[^@]*@|\bswiftasync [%]/.test(fn.signature),
  },
  {
    reason: 'it takes or returns scalable vectors, and the convention for that is not in MIR',
    inIr: (fn) => /<vscale x |target\("(aarch64\.svcount|riscv\.vector)/.test(fn.signature),
  },
  {
    reason: 'it uses an intrinsic whose labels or frame slots are not in MIR',
    inIr: (fn) =>
      calls(
        fn,
        'llvm.eh.sjlj.setjmp',
        'llvm.eh.return.i32',
        'llvm.eh.return.i64',
        'llvm.localescape',
        'llvm.gcroot',
        'llvm.swift.async.context.addr',
      ),
  },
  {
    reason: 'it has a split stack, and the size of its arguments is not in MIR',
    inIr: (fn) => fn.has('split-stack'),
  },
  {
    reason: 'it has a constant that llc prints but cannot read back',
    inMir: ({ header }) => /isTargetSpecific: +true/.test(header.text('constants')),
  },
  {
    reason: 'stack colouring is still to run, and its stack objects have lost their allocas',
    hasRemedy: true,
    inMir: ({ header, body }) =>
      header.flag('isSSA') === true &&
      header.text('stack').includes("name: ''") &&
      /LIFETIME_START %stack\.\d+(?![.\d])/.test(body),
  },
  {
    reason: 'several variables share a stack slot, and llc runs their names together',
    hasRemedy: true,
    inMir: ({ header }) => /debug-info-variable: '!\d+!/.test(header.text('stack')),
  },
];
