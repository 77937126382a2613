input: ../lookup.mir
plugins: [./remove-unused.ts]
