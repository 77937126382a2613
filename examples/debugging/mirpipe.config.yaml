plugins: [./early-loads.ts]
