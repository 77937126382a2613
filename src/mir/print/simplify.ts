// What `--simplify-mir` drops from a header: the fields that have their default values.

import type { Header } from '../header';

const EMPTY = String.raw`''|""|\[\s*\]|\{\s*\}`;
/** For these, saying "false" or "none" differs from saying nothing. */
const WITHOUT_DEFAULT = /^(?:name|body|noPhis|isSSA|noVRegs|hasFakeUses|calleeSavedRegisters)$/;
const DEFAULT_FIELD = new RegExp(String.raw`^\s*(?:false|${EMPTY})\s*$`);

const DEFAULT_FRAME_LINE = new RegExp(
  String.raw`^ +(?:maxCallFrameSize: *4294967295|(?!maxCallFrameSize)\w+: *(?:false|0|${EMPTY})) *\r?\n`,
  'gm',
);

const DEFAULT_ENTRY = [
  String.raw`(?:name|preferred-register|virtual-reg|callee-saved-register|debug-info-\w+):\s*(?:''|"")`,
  String.raw`(?:type|stack-id):\s*default`,
  String.raw`(?:isImmutable|isAliased|isTargetSpecific):\s*false`,
  String.raw`callee-saved-restored:\s*true`,
  String.raw`(?:flags|fwdArgRegs|calleeTypeIds):\s*\[\s*\]`,
].join('|');
const DEFAULT_IN_LIST = new RegExp(
  String.raw`,\s*(?:${DEFAULT_ENTRY})(?=\s*[,}])|^ +(?:${DEFAULT_ENTRY}) *\r?\n`,
  'gm',
);
const LISTS = ['registers', 'liveins', 'stack', 'fixedStack', 'constants', 'callSites'];

export function simplifyHeader(header: Header): void {
  for (const key of header.keys) {
    if (WITHOUT_DEFAULT.test(key)) continue;
    let text = header.text(key);
    if (key === 'frameInfo' && !text.includes('{')) text = text.replace(DEFAULT_FRAME_LINE, '');
    else if (LISTS.includes(key)) text = text.replace(DEFAULT_IN_LIST, '');
    if (text.trim() === '' || DEFAULT_FIELD.test(text)) header.remove(key);
    else header.setText(key, text);
  }
}
