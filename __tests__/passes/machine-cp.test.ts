import { DEBUG_IR } from '../support/allocated';
import { answering } from '../support/mir';
import { expectationsOf } from '../support/rewrites';

const PASS = 'machine-cp';
const { rewrites, keeps } = expectationsOf(PASS);

describe('forward', () => {
  test('a use reads the source, which loses its kill flag, and the copy goes', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rax = COPY killed $rdi
        $rcx = MOV64rr killed renamable $rax
        RET 0, $rcx
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rcx = MOV64rr $rdi
        RET 0, $rcx
      `,
    );
  });

  test('an operand stays if it is not renamable', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rdi
        $rcx = MOV64rr $rax
        RET 0, $rcx
      `);
  });

  test('an operand stays if it is tied', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rax = COPY $rdi
        renamable $rax = NOT64r renamable $rax
        RET 0, $rax
      `);
  });

  test('an operand stays if it is also implicit', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rax = COPY $rdi
        $rcx = MOV64rr renamable $rax, implicit $eax
        RET 0, $rcx
      `);
  });

  test('an operand stays if it needs another class', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $xmm0 = COPY $rdi
        $xmm1 = MOVAPSrr renamable $xmm0
        RET 0, $xmm1
      `);
  });

  test('an operand stays if it would read a reserved register', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rsp = COPY $rdi
        renamable $rax = COPY $rsp
        $rcx = MOV64rr renamable $rax
        RET 0, $rcx
      `);
  });

  test('an operand stays if it follows a write to part of the source', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rax = COPY $rdi
        $dil = MOV8ri 1
        $rcx = MOV64rr renamable $rax
        RET 0, $rcx
      `);
  });

  test('an operand stays if it follows a call that clobbers the source', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $r12 = COPY $rdi
        CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
        $rcx = MOV64rr renamable $r12
        RET 0, $rcx
      `);
  });

  test('an operand stays if it could not be encoded', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $cl = COPY $bh
        $sil = MOV8rr renamable $cl
        RET 0, $sil
      `);
  });

  test("inline assembly takes the source only if it is in the constraint's class", async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $eax = COPY $edi
        INLINEASM &"", 1, 65545, renamable $eax
        RET 0
      `);
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $eax = COPY $edi
        INLINEASM &"", 1, 2359305, renamable $eax
        RET 0
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        INLINEASM &"", 1, 2359305, $edi
        RET 0
      `,
    );
  });

  test('a hard-wired zero is forwarded, and RISC-V then simplifies', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $x11
        renamable $x5 = COPY $x0
        $x10 = SUB $x11, renamable $x5
        $x11 = AND $x11, renamable $x5
        PseudoRET implicit $x10, implicit $x11
      `,
      `
      bb.0:
        liveins: $x11
        $x10 = ADDI $x11, 0
        $x11 = ADDI $x0, 0
        PseudoRET implicit $x10, implicit $x11
      `,
      { mtriple: 'riscv64-linux-gnu' },
    );
  });
});

describe('redundant and dead copies', () => {
  test('$rax = COPY $rdi repeats a copy', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rdi
        $rax = COPY $rdi
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rdi
        RET 0, $rax
      `,
    );
  });

  test('$rdi = COPY $rax repeats a copy', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY killed $rdi
        $rdi = COPY $rax
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rdi
        RET 0, $rax
      `,
    );
  });

  test('$edi = COPY $eax repeats a copy', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY killed $rdi
        $edi = COPY $eax
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rdi
        RET 0, $rax
      `,
    );
  });

  test('a copy stays if the low byte of the destination was overwritten in between', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rbx
        $al = MOV8ri 1
        $rcx = MOV64rr $rax
        $rax = COPY $rbx
        RET 0, implicit $rax, implicit $rbx, implicit $rcx
      `);
  });

  test('a copy stays if the high byte of the destination was overwritten in between', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rbx
        $ah = MOV8ri 1
        $rcx = MOV64rr $rax
        $rax = COPY $rbx
        RET 0, implicit $rax, implicit $rbx, implicit $rcx
      `);
  });

  test('a copy stays if part of the source was overwritten in between', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rbx
        $bh = MOV8ri 1
        $rcx = MOV64rr $rbx
        $rbx = COPY $rax
        RET 0, implicit $rax, implicit $rbx, implicit $rcx
      `);
  });

  test('a copy stays if part of its result was overwritten in between', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rbx
        $al = MOV8ri 1
        $rcx = MOV64ri 0
        RET 0, implicit $rax, implicit $rbx, implicit $rcx
      `);
  });

  test('a copy stays if a call in between preserves only half of its register', async () => {
    await keeps(
      `
      bb.0:
        liveins: $q9
        $q8 = COPY $q9
        BL &g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp
        $q8 = COPY $q9
        RET_ReallyLR implicit $q8
      `,
      { mtriple: 'aarch64-linux-gnu' },
    );
  });

  test('copies go that are overwritten, clobbered or not live out', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rdi
        CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
        $r12 = COPY $rbx
        $r12 = MOV64ri 1
        $r13 = COPY $rbx
        $r14 = COPY $rbx
      bb.1:
        liveins: $r12, $r14b
        RET 0, implicit $r12, implicit $r14b
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
        $r12 = MOV64ri 1
        $r14 = COPY $rbx
      bb.1:
        liveins: $r12, $r14b
        RET 0, implicit $r12, implicit $r14b
      `,
    );
  });

  test('a copy stays that only a landing pad reads', async () => {
    await keeps(`
      bb.0:
        successors: %bb.1, %bb.2
        liveins: $rdi, $rsi, $rbx
        $r12 = COPY $rdi
        CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
        $r12 = MOV64ri 1
      bb.1:
        RET 0
      bb.2 (landing-pad):
        liveins: $r12
        RET 0, $r12
      `);
  });
});

describe('backward', () => {
  test('the definition and the uses in between take the destination', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rcx = MOV64ri 1
        MOV64mr $rdi, 1, $noreg, 0, $noreg, renamable $rcx
        $rax = COPY killed renamable $rcx
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = MOV64ri 1
        MOV64mr $rdi, 1, $noreg, 0, $noreg, $rax
        RET 0, $rax
      `,
    );
  });

  test('nothing changes if the code in between reads the destination', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $r12 = MOV64ri 1
        MOV64mr $rdi, 1, $noreg, 0, $noreg, $rsi
        $rsi = COPY killed renamable $r12
        RET 0, $rsi
      `);
  });

  test('nothing changes if the code in between needs the source where it is', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $r12 = MOV64ri 1
        MOV64mr $rdi, 1, $noreg, 0, $noreg, $r12
        $rsi = COPY killed renamable $r12
        RET 0, $rsi
      `);
  });

  test('nothing changes if the code in between reads part of the source', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $r12 = MOV64ri 1
        $eax = MOV32rr renamable $r12d
        $rsi = COPY killed renamable $r12
        RET 0, $rsi
      `);
  });

  test('nothing changes if the code in between clobbers the destination', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $r12 = MOV64ri 1
        CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
        $rsi = COPY killed renamable $r12
        RET 0, $rsi
      `);
  });
});

describe("the target's own moves", () => {
  test('count as copies only when asked', async () => {
    await keeps(
      `
      bb.0:
        liveins: $x11
        renamable $x5 = ADDI $x11, 0
        $x10 = SLLI renamable $x5, 1
        PseudoRET implicit $x10
      `,
      { mtriple: 'riscv64-linux-gnu' },
    );
    await rewrites(
      `
      bb.0:
        liveins: $x11
        renamable $x5 = ADDI $x11, 0
        $x10 = SLLI renamable $x5, 1
        PseudoRET implicit $x10
      `,
      `
      bb.0:
        liveins: $x11
        $x10 = SLLI $x11, 1
        PseudoRET implicit $x10
      `,
      { mtriple: 'riscv64-linux-gnu', options: { [PASS]: { useTargetMoves: true } } },
    );
  });

  test('stay if they clear the top of a register', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $eax = MOV32rr $edi
        $edi = MOV32rr $eax
        RET 0, $rdi
      `,
      { options: { [PASS]: { useTargetMoves: true } } },
    );
  });
});

describe('spill chains', () => {
  test('keep their innermost and outermost pairs', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rax = COPY renamable $rbx
        renamable $rbx = COPY renamable $rsi
        renamable $rsi = COPY renamable $rdi
        $rdi = MOV64ri 1
        NOOP implicit $rdi
        renamable $rdi = COPY renamable $rsi
        renamable $rsi = COPY renamable $rbx
        renamable $rbx = COPY renamable $rax
        RET 0, implicit $rdi, implicit $rsi, implicit $rbx
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rax = COPY renamable $rbx
        $rbx = COPY renamable $rdi
        $rdi = MOV64ri 1
        NOOP implicit $rdi
        renamable $rdi = COPY $rbx
        renamable $rbx = COPY renamable $rax
        RET 0, implicit $rdi, implicit $rsi, implicit $rbx
      `,
      { options: { [PASS]: { foldSpillChains: true } } },
    );
  });

  test('stay by default, and if a register in the middle is used', async () => {
    await keeps(`
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rax = COPY renamable $rbx
        renamable $rbx = COPY renamable $rsi
        renamable $rsi = COPY renamable $rdi
        $rdi = MOV64ri 1
        NOOP implicit $rdi
        renamable $rdi = COPY renamable $rsi
        renamable $rsi = COPY renamable $rbx
        renamable $rbx = COPY renamable $rax
        RET 0, implicit $rdi, implicit $rsi, implicit $rbx
      `);
    await keeps(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rax = COPY renamable $rbx
        renamable $rbx = COPY renamable $rsi
        renamable $rsi = COPY renamable $rdi
        $rdi = MOV64ri 1
        NOOP implicit $sil
        renamable $rdi = COPY renamable $rsi
        renamable $rsi = COPY renamable $rbx
        renamable $rbx = COPY renamable $rax
        RET 0, implicit $rdi, implicit $rsi, implicit $rbx
      `,
      { options: { [PASS]: { foldSpillChains: true } } },
    );
  });
});

describe('debug values', () => {
  test('use the source of a dead copy while it lasts, and do not keep the copy', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rax = COPY $rdi
        DBG_VALUE $eax, $noreg, !1, !DIExpression()
        $rdi = MOV64ri 1
        DBG_VALUE $rax, $noreg, !2, !DIExpression()
        RET 0, $rdi
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        DBG_VALUE $edi, $noreg, !1, !DIExpression()
        $rdi = MOV64ri 1
        DBG_VALUE $noreg, $noreg, !2, !DIExpression()
        RET 0, $rdi
      `,
      { ir: DEBUG_IR },
    );
  });

  test("follow a definition to the copy's destination, whose old value is lost", async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        renamable $rcx = MOV64ri 1
        DBG_VALUE $ecx, $noreg, !1, !DIExpression()
        DBG_VALUE $rsi, $noreg, !2, !DIExpression()
        $rsi = COPY killed renamable $rcx
        RET 0, $rsi
      `,
      `
      bb.0:
        liveins: $rdi, $rsi, $rbx
        $rsi = MOV64ri 1
        DBG_VALUE $esi, $noreg, !1, !DIExpression()
        DBG_VALUE $noreg, $noreg, !2, !DIExpression()
        RET 0, $rsi
      `,
      { ir: DEBUG_IR },
    );
  });
});

test('a plugin can decline forward', async () => {
  await rewrites(
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      renamable $rax = COPY $rdi
      $rcx = MOV64rr renamable $rax
      RET 0, $rcx
    `,
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      $rcx = MOV64rr $rdi
      RET 0, $rcx
    `,
  );
  await keeps(
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      renamable $rax = COPY $rdi
      $rcx = MOV64rr renamable $rax
      RET 0, $rcx
    `,
    { plugins: [answering(PASS, 'forward', () => false)] },
  );
});

test('a plugin can decline backward', async () => {
  await rewrites(
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      renamable $rcx = MOV64ri 1
      $rax = COPY killed renamable $rcx
      RET 0, $rax
    `,
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      $rax = MOV64ri 1
      RET 0, $rax
    `,
  );
  await keeps(
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      renamable $rcx = MOV64ri 1
      $rax = COPY killed renamable $rcx
      RET 0, $rax
    `,
    { plugins: [answering(PASS, 'backward', () => false)] },
  );
});

test('a plugin can decline erase-redundant', async () => {
  await rewrites(
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      $rax = COPY $rdi
      $rdi = COPY $rax
      RET 0, $rdi
    `,
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      RET 0, $rdi
    `,
  );
  await keeps(
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      $rax = COPY $rdi
      $rdi = COPY $rax
      RET 0, $rdi
    `,
    { plugins: [answering(PASS, 'erase-redundant', () => false)] },
  );
});

test('a plugin can decline erase-dead', async () => {
  await rewrites(
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      $rax = COPY $rdi
      RET 0
    `,
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      RET 0
    `,
  );
  await keeps(
    `
    bb.0:
      liveins: $rdi, $rsi, $rbx
      $rax = COPY $rdi
      RET 0
    `,
    { plugins: [answering(PASS, 'erase-dead', () => false)] },
  );
});
