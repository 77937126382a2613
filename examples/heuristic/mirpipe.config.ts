import { defineConfig } from 'mirpipe';
import keepLoadsEarly from './keep-loads-early';

export default defineConfig({
  input: '../lookup.mir',
  plugins: [keepLoadsEarly],
  options: { 'keep-loads-early': { coldShare: 0.2 } },
});
