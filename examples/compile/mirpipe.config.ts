import { defineConfig } from 'mirpipe';
import keepLoadsEarly from '../heuristic/keep-loads-early';

export default defineConfig({ presets: ['llvm'], plugins: [keepLoadsEarly] });
