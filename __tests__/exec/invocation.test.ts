import { readInvocation } from '../../src/exec/invocation';

const read = (line, program = 'clang') => {
  const argv = [program, ...line.split(' ')];
  const fields = [
    `/llvm/bin/${program}`,
    '22.1.8',
    `${process.cwd()}/sub`,
    `${argv.length}`,
    ...argv,
    'A=b=c',
  ];
  return readInvocation(fields);
};

test.each([
  ['-O2 -c src/a.c', 'sub/src/a.c', 'sub/a.o', 'object'],
  ['-c ../a.cpp -o out/a.o -include b.c -MT c.c', 'a.cpp', 'sub/out/a.o', 'object'],
  ['-c a.c -oout.o -Xlinker -E', 'sub/a.c', 'sub/out.o', 'object'],
  ['-S a.c -o -', 'sub/a.c', undefined, 'assembly'],
  ['-x c -c - -o a.o', 'sub/a.o', 'sub/a.o', 'object'],
  ['-cc1 -emit-obj -main-file-name a.x -o t.o -x c dir/a.x', 'sub/dir/a.x', 'sub/t.o', 'object'],
  ['-c -flto=thin a.c', 'sub/a.c', 'sub/a.o', 'bitcode'],
  ['-c -flto -fno-lto a.c', 'sub/a.c', 'sub/a.o', 'object'],
])('clang %s', (line, source, output, product) => {
  expect(read(line)).toMatchObject({ tool: 'clang', source, output, product, env: { A: 'b=c' } });
});

test.each([
  ['-E a.c', 'nothing'],
  ['-S -emit-llvm a.c', 'nothing'],
  ['-c conftest.c', 'probe'],
  ['-c -x c /dev/null -o t.o', 'probe'],
  ['-c /b/CMakeFiles/CMakeScratch/TryCompile-x/src.c', 'probe'],
  ['-c /usr/share/CMakeCCompilerABI.c -o /b/CMakeFiles/3.25.1/CompilerIdC/a.o', 'probe'],
  ['-c a.c -o CMakeFiles/3d.dir/a.c.o', 'object'],
  ['-c a.c -o CMakeFiles/7.1.dir/a.c.o', 'object'],
  ['-c conftest_helpers.c', 'object'],
])('clang %s makes: %s', (line, product) => {
  expect(read(line).product).toBe(product);
});

test('llc writes beside its input, and a link is known by its output', () => {
  expect(read('-filetype=obj dir/a.ll', 'llc')).toMatchObject({ output: 'sub/dir/a.o', product: 'object' });
  expect(read('-E a.bc -o prog', 'lld')).toMatchObject({ source: 'sub/prog', product: 'program' });
});
