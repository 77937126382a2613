import { defineConfig } from 'mirpipe';
import keepLoadsEarly from '../heuristic/keep-loads-early';

export default defineConfig({ passes: ['machine-sink'], plugins: [keepLoadsEarly] });
