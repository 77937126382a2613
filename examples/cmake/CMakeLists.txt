# CC=clang-22 CXX=clang++-22 cmake -B build -DCMAKE_BUILD_TYPE=MinSizeRel
# npx mirpipe exec --reporter measure -- cmake --build build
#
# Or have every build run the passes, by adding to the first command:
#   -DCMAKE_C_COMPILER_LAUNCHER='mirpipe;exec' -DCMAKE_CXX_COMPILER_LAUNCHER='mirpipe;exec'
cmake_minimum_required(VERSION 3.20)
project(words C CXX)

add_executable(words ../compile/main.cpp ../compile/parse.cpp ../compile/hash.c)
