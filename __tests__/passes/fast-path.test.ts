import { DEBUG_IR } from '../support/allocated';
import { answering } from '../support/mir';
import { expectationsOf } from '../support/rewrites';

const PASS = 'fast-path';
const SAVES_RBX = `
  frameInfo: { isCalleeSavedInfoValid: true }
  fixedStack:
    - { id: 0, type: spill-slot, offset: -16, size: 8, callee-saved-register: '$rbx' }
`;
const SAVES_X1_X8 = `
  frameInfo: { isCalleeSavedInfoValid: true }
  stack:
    - { id: 0, type: spill-slot, offset: -8, size: 8, callee-saved-register: '$x1' }
    - { id: 1, type: spill-slot, offset: -16, size: 8, callee-saved-register: '$x8' }
`;
const { rewrites, keeps } = expectationsOf(PASS, { check: true });

describe('on x86-64', () => {
  test('a rare call gets the prologue, and the code after it is copied for the other path', async () => {
    const report = await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        TEST64rr killed $rsi, killed $rsi, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit killed $eflags
        JMP_1 %bb.4
      bb.3:
        liveins: $rbx, $rdi
        $rax = MOV64rm killed renamable $rdi, 1, $noreg, 0, $noreg
        RET 0, killed $rax
      bb.4:
        liveins: $rbx, $rdi
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        $rbx = MOV64rr killed $rdi
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { header: SAVES_RBX },
    );
    expect(report.statistics).toEqual({ NumFastPaths: 1, NumBlocksCopied: 1, NumPrologues: 1 });
  });

  test('a debug value above the prologue keeps its register', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rbx
        DBG_VALUE $rdi, $noreg, !1, !DIExpression()
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        TEST64rr $rdi, $rdi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        RET 0
      `,
      `
      bb.0:
        liveins: $rdi, $rbx
        DBG_VALUE $rdi, $noreg, !1, !DIExpression()
        TEST64rr killed $rdi, killed $rdi, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit killed $eflags
        JMP_1 %bb.4
      bb.3:
        liveins: $rbx
        RET 0
      bb.4:
        liveins: $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
      bb.1:
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        RET 0
      `,
      { header: SAVES_RBX, ir: DEBUG_IR },
    );
  });

  test('each of two calls gets a prologue', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        TEST64rr renamable $rbx, renamable $rbx, implicit-def $eflags
        JCC_1 %bb.4, 4, implicit $eflags
      bb.3:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.4:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        TEST64rr killed $rsi, killed $rsi, implicit-def $eflags
        JCC_1 %bb.5, 4, implicit killed $eflags
        JMP_1 %bb.7
      bb.5:
        liveins: $rbx, $rdi
        TEST64rr renamable $rdi, renamable $rdi, implicit-def $eflags
        JCC_1 %bb.6, 4, implicit killed $eflags
        JMP_1 %bb.8
      bb.6:
        liveins: $rbx, $rdi
        $rax = MOV64rm killed renamable $rdi, 1, $noreg, 0, $noreg
        RET 0, killed $rax
      bb.7:
        liveins: $rbx, $rdi
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        $rbx = MOV64rr killed $rdi
        JMP_1 %bb.1
      bb.8:
        liveins: $rbx, $rdi
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        $rbx = MOV64rr killed $rdi
        JMP_1 %bb.3
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        TEST64rr renamable $rbx, renamable $rbx, implicit-def $eflags
        JCC_1 %bb.4, 4, implicit $eflags
      bb.3:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.4:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { header: SAVES_RBX },
    );
  });

  test('a debug value follows its register, or becomes undefined, and changes no code', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        DBG_VALUE $rbx, $noreg, !1, !DIExpression()
        DBG_VALUE $rsp, $noreg, !2, !DIExpression()
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        DBG_VALUE $rdi, $noreg, !1, !DIExpression()
        DBG_VALUE $noreg, $noreg, !2, !DIExpression()
        TEST64rr killed $rsi, killed $rsi, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit killed $eflags
        JMP_1 %bb.4
      bb.3:
        liveins: $rbx, $rdi
        $rax = MOV64rm killed renamable $rdi, 1, $noreg, 0, $noreg
        RET 0, killed $rax
      bb.4:
        liveins: $rbx, $rdi
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        $rbx = MOV64rr killed $rdi
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { header: SAVES_RBX, ir: DEBUG_IR },
    );
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        TEST64rr killed $rsi, killed $rsi, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit killed $eflags
        JMP_1 %bb.4
      bb.3:
        liveins: $rbx, $rdi
        $rax = MOV64rm killed renamable $rdi, 1, $noreg, 0, $noreg
        RET 0, killed $rax
      bb.4:
        liveins: $rbx, $rdi
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        $rbx = MOV64rr killed $rdi
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { header: SAVES_RBX },
    );
  });

  test('a copy that clears the top of a register stays a real move', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $ebx = COPY $edi, implicit-def $rbx
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $edi, $rbx, $rsi
        renamable $eax = COPY killed $edi, implicit-def $rax
        TEST64rr killed $rsi, killed $rsi, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit killed $eflags
        JMP_1 %bb.4
      bb.3:
        liveins: $rax, $rbx
        $rax = MOV64rm killed renamable $rax, 1, $noreg, 0, $noreg
        RET 0, killed $rax
      bb.4:
        liveins: $rax, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        $rbx = MOV64rr killed $rax
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { header: SAVES_RBX },
    );
  });

  test('nothing changes, whatever a plugin says, if the path uses the stack', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rcx = MOV64rm $rsp, 1, $noreg, 0, $noreg
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { plugins: [answering(PASS, 'split', () => true)], header: SAVES_RBX },
    );
  });

  test('nothing changes, whatever a plugin says, if an instruction needs a callee-saved register', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        NOOP implicit $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { plugins: [answering(PASS, 'split', () => true)], header: SAVES_RBX },
    );
  });

  test('nothing changes, whatever a plugin says, if the values outnumber the caller-saved registers', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        renamable $rax = MOV64ri 1
        renamable $rcx = MOV64ri 1
        renamable $rdx = MOV64ri 1
        renamable $rsi = MOV64ri 1
        renamable $rdi = MOV64ri 1
        renamable $r8 = MOV64ri 1
        renamable $r9 = MOV64ri 1
        renamable $r10 = MOV64ri 1
        renamable $r11 = MOV64ri 1
        NOOP implicit $rax,implicit $rcx,implicit $rdx,implicit $rsi,implicit $rdi,implicit $r8,implicit $r9,implicit $r10,implicit $r11
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { plugins: [answering(PASS, 'split', () => true)], header: SAVES_RBX },
    );
  });

  test("nothing changes, whatever a plugin says, if the body reads the caller's value of a saved register", async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { plugins: [answering(PASS, 'split', () => true)], header: SAVES_RBX },
    );
  });

  test('nothing changes, whatever a plugin says, if the prologue is in two pieces', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        NOOP
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { plugins: [answering(PASS, 'split', () => true)], header: SAVES_RBX },
    );
  });

  test('nothing changes, whatever a plugin says, if every path calls', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { plugins: [answering(PASS, 'split', () => true)], header: SAVES_RBX },
    );
  });

  test('a prologue that changes the flags does not go where they are live', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        $rsp = frame-setup SUB64ri32 $rsp, 16, implicit-def dead $eflags
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rsp = frame-destroy ADD64ri32 $rsp, 16, implicit-def dead $eflags
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        TEST64rr killed $rsi, killed $rsi, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit killed $eflags
        JMP_1 %bb.4
      bb.3:
        liveins: $rbx, $rdi
        $rax = MOV64rm killed renamable $rdi, 1, $noreg, 0, $noreg
        RET 0, killed $rax
      bb.4:
        liveins: $rbx, $rdi
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        $rsp = frame-setup SUB64ri32 $rsp, 16, implicit-def dead $eflags
        $rbx = MOV64rr killed $rdi
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rsp = frame-destroy ADD64ri32 $rsp, 16, implicit-def dead $eflags
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { header: SAVES_RBX },
    );
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        $rsp = frame-setup SUB64ri32 $rsp, 16, implicit-def dead $eflags
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx, $eflags
        $al = SETCCr 8, implicit $eflags
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rsp = frame-destroy ADD64ri32 $rsp, 16, implicit-def dead $eflags
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { header: SAVES_RBX },
    );
  });

  test('nothing changes if a plugin says so', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { plugins: [answering(PASS, 'split', () => false)], header: SAVES_RBX },
    );
  });

  test('nothing changes if it would grow too much', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { options: { [PASS]: { growthLimit: 0 } }, header: SAVES_RBX },
    );
  });

  test('nothing changes if the function is sanitized', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        CFI_INSTRUCTION offset $rbx, -16
        renamable $rbx = COPY $rdi
        TEST64rr $rsi, $rsi, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        liveins: $rbx
        CALL64pcrel32 &refill, csr_64, implicit $rsp, implicit $ssp
      bb.2:
        liveins: $rbx
        $rax = MOV64rm renamable $rbx, 1, $noreg, 0, $noreg
        $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
        frame-destroy CFI_INSTRUCTION def_cfa_offset 8
        RET 0, $rax
      `,
      { header: SAVES_RBX, ir: 'define void @f() sanitize_address { ret void }' },
    );
  });
});

describe('on RISC-V, where llc describes one prologue', () => {
  test("an argument stays in its register above the guard, and the guard's value moves aside", async () => {
    await rewrites(
      `
      bb.0:
        liveins: $x10, $x11, $x1, $x8
        $x2 = frame-setup ADDI $x2, -16
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        frame-setup SD killed $x1, $x2, 8
        frame-setup SD killed $x8, $x2, 0
        renamable $x8 = COPY $x10
        renamable $x10 = LBU renamable $x10, 0
        BEQ renamable $x10, $x0, %bb.2
      bb.1:
        liveins: $x8
        PseudoCALL &work, csr_ilp32_lp64, implicit-def dead $x1
        SW $x0, renamable $x8, 0
      bb.2:
        $x1 = frame-destroy LD $x2, 8
        $x8 = frame-destroy LD $x2, 0
        $x2 = frame-destroy ADDI $x2, 16
        PseudoRET
      `,
      `
      bb.0:
        liveins: $x1, $x8, $x10
        renamable $x11 = LBU renamable $x10, 0
        BEQ killed renamable $x11, $x0, %bb.3
        PseudoBR %bb.4
      bb.3:
        liveins: $x1, $x8
        PseudoRET
      bb.4:
        liveins: $x1, $x8, $x10
        $x2 = frame-setup ADDI $x2, -16
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        frame-setup SD killed $x1, $x2, 8
        frame-setup SD killed $x8, $x2, 0
        $x8 = ADDI killed $x10, 0
      bb.1:
        liveins: $x8
        PseudoCALL &work, csr_ilp32_lp64, implicit-def dead $x1
        SW $x0, renamable $x8, 0
      bb.2:
        $x1 = frame-destroy LD $x2, 8
        $x8 = frame-destroy LD $x2, 0
        $x2 = frame-destroy ADDI $x2, 16
        PseudoRET
      `,
      { mtriple: 'riscv64-linux-gnu', header: SAVES_X1_X8 },
    );
  });

  test('each call that never returns gets a prologue whose directives end with its block', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $x10, $x11, $x1, $x8
        $x2 = frame-setup ADDI $x2, -16
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        frame-setup SD killed $x1, $x2, 8
        frame-setup SD killed $x8, $x2, 0
        BLT renamable $x10, $x0, %bb.3
      bb.1:
        liveins: $x10, $x11
        BGE renamable $x10, renamable $x11, %bb.4
      bb.2:
        $x1 = frame-destroy LD $x2, 8
        $x8 = frame-destroy LD $x2, 0
        $x2 = frame-destroy ADDI $x2, 16
        PseudoRET
      bb.3:
        successors:
        PseudoCALL &low, csr_ilp32_lp64, implicit-def dead $x1
      bb.4:
        successors:
        PseudoCALL &high, csr_ilp32_lp64, implicit-def dead $x1
      `,
      `
      bb.0:
        liveins: $x10, $x11, $x1, $x8
        BLT renamable $x10, $x0, %bb.3
      bb.1:
        liveins: $x1, $x8, $x10, $x11
        BGE killed renamable $x10, killed renamable $x11, %bb.4
      bb.2:
        liveins: $x1, $x8
        PseudoRET
      bb.3:
        liveins: $x1, $x8
        CFI_INSTRUCTION remember_state
        $x2 = frame-setup ADDI $x2, -16
        CFI_INSTRUCTION def_cfa_offset 16
        frame-setup SD killed $x1, $x2, 8
        frame-setup SD killed $x8, $x2, 0
        PseudoCALL &low, csr_ilp32_lp64, implicit-def dead $x1
        CFI_INSTRUCTION restore_state
      bb.4:
        liveins: $x1, $x8
        CFI_INSTRUCTION remember_state
        $x2 = frame-setup ADDI $x2, -16
        CFI_INSTRUCTION def_cfa_offset 16
        frame-setup SD killed $x1, $x2, 8
        frame-setup SD killed $x8, $x2, 0
        PseudoCALL &high, csr_ilp32_lp64, implicit-def dead $x1
        CFI_INSTRUCTION restore_state
      `,
      // Its rows are right only once cfi-reset has run.
      { mtriple: 'riscv64-linux-gnu', header: SAVES_X1_X8, verdict: 'unchecked' },
    );
  });

  test('there are never two prologues if llc could merge the two blocks', async () => {
    await keeps(
      `
      bb.0:
        liveins: $x10, $x11, $x1, $x8
        $x2 = frame-setup ADDI $x2, -16
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        frame-setup SD killed $x1, $x2, 8
        frame-setup SD killed $x8, $x2, 0
        BLT renamable $x10, $x0, %bb.3
      bb.1:
        liveins: $x10, $x11
        BGE renamable $x10, renamable $x11, %bb.4
      bb.2:
        $x1 = frame-destroy LD $x2, 8
        $x8 = frame-destroy LD $x2, 0
        $x2 = frame-destroy ADDI $x2, 16
        PseudoRET
      bb.3:
        successors:
        PseudoCALL &fail, csr_ilp32_lp64, implicit-def dead $x1
      bb.4:
        successors:
        PseudoCALL &fail, csr_ilp32_lp64, implicit-def dead $x1
      `,
      { mtriple: 'riscv64-linux-gnu', header: SAVES_X1_X8 },
    );
  });

  test('there are never two prologues if both calls return', async () => {
    await keeps(
      `
      bb.0:
        liveins: $x10, $x11, $x1, $x8
        $x2 = frame-setup ADDI $x2, -16
        frame-setup CFI_INSTRUCTION def_cfa_offset 16
        frame-setup SD killed $x1, $x2, 8
        frame-setup SD killed $x8, $x2, 0
        BLT renamable $x10, $x0, %bb.3
      bb.1:
        liveins: $x10, $x11
        BGE renamable $x10, renamable $x11, %bb.4
      bb.2:
        $x1 = frame-destroy LD $x2, 8
        $x8 = frame-destroy LD $x2, 0
        $x2 = frame-destroy ADDI $x2, 16
        PseudoRET
      bb.3:
        PseudoCALL &low, csr_ilp32_lp64, implicit-def dead $x1
        PseudoBR %bb.2
      bb.4:
        PseudoCALL &high, csr_ilp32_lp64, implicit-def dead $x1
        PseudoBR %bb.2
      `,
      { mtriple: 'riscv64-linux-gnu', header: SAVES_X1_X8 },
    );
  });
});
