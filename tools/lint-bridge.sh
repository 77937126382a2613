#!/usr/bin/env bash
# Checks the bridge's format, and lints it as the one unit that mirpipe builds.
set -euo pipefail
cd "$(dirname "$0")/.."
clang-format-22 --dry-run --Werror bridge/*.h bridge/*.cpp bridge/loader/*.cpp
mkdir -p .cache
printf '#include "../%s"\n' bridge/*.cpp > .cache/bridge.cpp
clang-tidy-22 --quiet --config-file=bridge/.clang-tidy .cache/bridge.cpp bridge/loader/loader.cpp -- \
  -isystem "$(llvm-config-22 --includedir)" -std=c++17 -fno-exceptions -Wall -DNDEBUG -DMIRPIPE_IDENTITY='""'
