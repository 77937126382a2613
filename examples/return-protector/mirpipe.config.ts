import { defineConfig } from 'mirpipe';
import returnProtector from './return-protector';

export default defineConfig({ plugins: [returnProtector], passes: ['prologepilog'] });
