import { defineConfig } from 'mirpipe';

export default defineConfig({ presets: ['size'] });
