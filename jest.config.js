module.exports = {
  testMatch: ['<rootDir>/__tests__/**/*.test.ts', '<rootDir>/examples/**/*.test.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2022',
          parser: { syntax: 'typescript' },
          transform: { useDefineForClassFields: false },
        },
      },
    ],
  },
  moduleNameMapper: {
    '^mirpipe$': '<rootDir>/src/api/index.ts',
    '^mirpipe/(codegen|target)$': '<rootDir>/src/$1.ts',
    '^mirpipe/testing$': '<rootDir>/src/testing/index.ts',
  },
  modulePathIgnorePatterns: ['<rootDir>/.cache'],
  testTimeout: 60_000,
};
