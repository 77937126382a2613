import type { Plugin } from 'mirpipe';
import llvm from '../presets/llvm';
import size from '../presets/size';
import speed from '../presets/speed';
import cfiReset from './passes/cfi-reset';
import compactLayout from './passes/compact-layout';
import fastPath from './passes/fast-path';
import gvnSink from './passes/gvn-sink';
import jumpRemoval from './passes/jump-removal';
import machineCp from './passes/machine-cp';
import machineSink from './passes/machine-sink';
import postRaSched from './passes/post-ra-sched';
import postraMachineSink from './passes/postra-machine-sink';
import prologepilog from './passes/prologepilog';
import rdfCopy from './passes/rdf-copy';
import recolor from './passes/recolor';
import shareCode from './passes/share-code';
import shorten from './passes/shorten';
import shrinkWrap from './passes/shrink-wrap';
import skipBranches from './passes/si-skip-branches';
import tailDuplication from './passes/tail-duplication';
import decisions from './reporters/decisions';
import diff from './reporters/diff';
import html from './reporters/html';
import json from './reporters/json';
import measure from './reporters/measure';
import remarks from './reporters/remarks';
import summary from './reporters/summary';
import { targets } from './targets';

const passes = [
  machineSink,
  machineCp,
  postraMachineSink,
  rdfCopy,
  shrinkWrap,
  prologepilog,
  tailDuplication,
  jumpRemoval,
  fastPath,
  postRaSched,
  skipBranches,
  gvnSink,
  recolor,
  shareCode,
  shorten,
  compactLayout,
  cfiReset,
];
const reporters = [summary, diff, json, remarks, html, measure, decisions];
const presets = [llvm, size, speed];

export const builtInPlugins: readonly Plugin[] = [...passes, ...targets, ...reporters, ...presets];
