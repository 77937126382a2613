import { type Instr, type PassContext, yesOrNo } from 'mirpipe';

export const decisions = {
  respell: yesOrNo<{ readonly instrs: readonly Instr[]; readonly saving: number }>(
    'Whether to replace instructions by a shorter one, which differs only in registers that are dead',
  ),
  lift: yesOrNo<{ readonly instr: Instr; readonly above: Instr }>(
    'Whether to move an instruction up to where the flags are dead, so that it can have its short form',
  ),
};

export const statistics = {
  NumRespelt: 'instructions replaced by shorter ones',
  NumLifted: 'instructions moved to where the flags are dead',
};

export type ShortenContext = PassContext<object, typeof decisions, keyof typeof statistics>;
